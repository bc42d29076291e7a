// mdBook highlights a query's words wherever they occur on the page found, even inside other words. So "a" and "I" must go.

window.addEventListener?.("load", () => {
  const results = document.getElementById("mdbook-searchresults");
  if (!results) return;
  const isWorthMarking = (word) => word.length > 1 && !Words.isStopWord(word.toLowerCase());
  const shorten = (words) => words.split("%20").filter(isWorthMarking).join("%20");
  new MutationObserver(() => {
    for (const link of results.querySelectorAll("a")) link.search = link.search.replace(/=(.*)/, (_, words) => `=${shorten(words)}`);
  }).observe(results, { childList: true });
});
