// Prints the first result of the book's search for each line of a file: `just search FILE`.
//
// It runs the scripts that the built book's front page names, as a browser would.

const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const [book, questions] = process.argv.slice(2);
const frontPage = fs.readFileSync(path.join(book, "index.html"), "utf8");
const window = vm.createContext({ search: {} });
window.window = window;
for (const name of ["elasticlunr", "search/", "searchindex"]) {
  for (const [, script] of frontPage.matchAll(new RegExp(`"(${name}[^"]*\\.js)"`, "g"))) {
    vm.runInContext(fs.readFileSync(path.join(book, script), "utf8"), window);
  }
}

const index = window.elasticlunr.Index.load(window.search.index);
for (const question of fs.readFileSync(questions, "utf8").split(/\r?\n/).filter(Boolean)) {
  const [first] = index.search(question, window.search.search_options);
  console.log(`${question}\t${first ? window.search.doc_urls[first.ref].replace(".html", ".md") : "(nothing)"}`);
}
