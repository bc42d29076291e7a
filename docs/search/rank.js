// Ranks the pages of the book for a query, in place of mdBook's own ranking of sections.
//
// A section's score is BM25F over its titles and its text, plus a reward for having the query's words close together. Its titles are
// its heading and its phrases in topics.js. A page is listed once, under its best section.

(() => {
  const WEIGHT = {
    title: 2, outerTitle: 0.6, bestTitle: 0.7, bestSentence: 0.2, page: 0.3, synonym: 0.75, weakWord: 0.35, part: 0.4,
    saturation: 1.2, lengthPenalty: 0.6, topical: 0.7, specialist: 0.65, walkthrough: 0.8, cover: 0.5, pair: 0.2,
  };
  // These have the words of every topic, but seldom the answer that a game maker wants.
  const SPECIALIST_PAGES = /^internals|performance|math-costs/;
  const WALKTHROUGHS = /tutorial|porting|adventure|racer|shooter/;
  // Each section of these stands alone.
  const COLLECTIONS = /questions|recipes|from-sgdk|hardware/;

  const lines = (text) => text.trim().split("\n").map((line) => line.trim().split(" "));
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const stopWords = new Set(lines(STOP_WORDS).flat());
  const spellings = new Map(lines(SPELLINGS).flatMap((line) => line.map((word) => [elasticlunr.stemmer(word), line[0]])));

  function stem(word) {
    const plain = elasticlunr.stemmer(word);
    return spellings.has(plain) ? elasticlunr.stemmer(spellings.get(plain)) : plain;
  }

  const weakTerms = new Set(lines(WEAK_WORDS).flat().map(stem));
  const synonyms = lines(SYNONYMS).map((line) => line.map(stem));

  // `SPR_setHFlip` and `v-blank` are each one word, which also has parts.
  function words(text) {
    text = text.replace(/['’]s\b|['’]/g, "").replace(/(\d)(hz|[mk]i?b|fps)\b/gi, "$1 $2");
    return (text.match(/[A-Za-z0-9]+(?:[_-][A-Za-z0-9]+)*/g) ?? []).map((word) => {
      const parts = word.replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4").toLowerCase().split(/[ _-]/);
      return { whole: parts.join(""), parts: parts.length > 1 ? parts.filter((part) => !stopWords.has(part)) : [] };
    });
  }

  function terms(text) {
    return words(text).flatMap(({ whole, parts }) => (stopWords.has(whole) ? [] : [whole, ...parts])).map(stem);
  }

  function count(counts, terms, weight) {
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + weight);
    return counts;
  }

  function readSection(ref, doc, url) {
    const [page, anchor] = url.split(".html#");
    const titles = [doc.title, ...(TOPICS[page]?.[anchor]?.split(",") ?? [])].map((title) => new Set(terms(title)));
    const sentences = doc.body.split(/[.?] /).map(terms);
    const outerTitles = terms(doc.breadcrumbs.split(" » ").slice(1, -1).join(" "));
    return { ref, doc, page, titles, outerTitles, text: sentences.flat(), sentences: sentences.map((terms) => new Set(terms)) };
  }

  // True if one letter has been added, dropped or changed, or two have been swapped.
  function isTypo(a, b) {
    let same = 0;
    while (same < a.length && a[same] === b[same]) same++;
    const [x, y] = [a.slice(same), b.slice(same)];
    return x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1) || x === y[1] + y[0] + y.slice(2);
  }

  class Index {
    constructor(docs, urls) {
      this.sections = Object.entries(docs).map(([ref, doc]) => readSection(ref, doc, urls[ref]));
      const meanLength = sum(this.sections.map(({ text }) => text.length)) / this.sections.length;
      this.sectionsWith = new Map();
      this.sectionsRepeating = new Map();
      this.pages = new Map();
      for (const section of this.sections) {
        const { titles, outerTitles, text, page } = section;
        const titleCounts = count(new Map(), titles.flatMap((title) => [...title]), 1);
        const all = count(new Map(titleCounts), text, 1);
        count(this.sectionsWith, all.keys(), 1);
        count(this.sectionsRepeating, [...all.keys()].filter((term) => all.get(term) > 1), 1);
        const { lengthPenalty } = WEIGHT;
        section.counts = count(new Map(), text, 1 / (1 - lengthPenalty + (lengthPenalty * text.length) / meanLength));
        for (const [term, times] of titleCounts) count(section.counts, [term], WEIGHT.title * Math.sqrt(times));
        count(section.counts, outerTitles, WEIGHT.outerTitle);
        section.pageCounts = COLLECTIONS.test(page) ? new Map() : (this.pages.get(page) ?? new Map());
        for (const [term, times] of section.counts) count(section.pageCounts, [term], times);
        this.pages.set(page, section.pageCounts);
      }
      this.rarities = new Map([...this.sectionsWith.keys()].map((term) => [term, this.weigh(term)]));
      for (const section of this.sections) {
        section.titleWorths = section.titles.map((title) => sum([...title].map((term) => this.rarity(term))));
      }
    }

    rarity(term) {
      return this.rarities.get(term) ?? Infinity;
    }

    // BM25's inverse document frequency, scaled by how topical the term is: a section repeats its subject, but not a chance word.
    weigh(term) {
      const sections = this.sectionsWith.get(term);
      const rarity = Math.log(1 + (this.sections.length - sections + 0.5) / (sections + 0.5));
      const repeated = ((this.sectionsRepeating.get(term) ?? 0) + 0.5) / (sections + 2);
      return rarity * repeated ** WEIGHT.topical * (weakTerms.has(term) ? WEIGHT.weakWord : 1);
    }

    // The terms of the book that can stand for a word of the query, each with its worth.
    matches(word, isLast) {
      const term = stem(word);
      const related = synonyms.filter((line) => line.includes(term)).flat();
      let meant = this.rarities.has(term) ? [term] : [];
      if (!this.sectionsWith.has(term) && related.length === 0) {
        const known = [...this.sectionsWith.keys()];
        meant = isLast ? known.filter((other) => other.startsWith(word)) : [];
        if (meant.length === 0 && term.length > 5) meant = known.filter((other) => isTypo(term, other));
      }
      return new Map([
        ...related.filter((other) => this.rarities.has(other)).map((other) => [other, WEIGHT.synonym * Math.min(this.rarity(other), this.rarity(term))]),
        ...meant.map((other) => [other, this.rarity(other) * (other === term ? 1 : WEIGHT.synonym)]),
      ]);
    }

    // A list with the matches of each word. `sprite sheet` also finds `spritesheet`, and `spritesheet` finds `sprite sheet`.
    readQuery(query) {
      const wanted = new Map();
      const isKnown = (word) => this.sectionsWith.has(stem(word));
      const want = (word, weight, isLast) => {
        const matches = [...this.matches(word, isLast)].map(([term, worth]) => [term, worth * weight]);
        if (!stopWords.has(word) && (weight === 1 || !wanted.has(stem(word)))) wanted.set(stem(word), matches);
      };
      words(query).forEach(({ whole, parts }, index, all) => {
        want(whole, 1, index === all.length - 1);
        for (const part of parts.length > 0 || isKnown(whole) ? parts : this.halves(whole)) {
          want(part, isKnown(whole) ? WEIGHT.part : 1, false);
        }
        const joined = whole + (all[index + 1]?.whole ?? "");
        if (joined !== whole && stem(joined) !== stem(whole) && isKnown(joined)) want(joined, WEIGHT.part, false);
      });
      return [...wanted.values()];
    }

    halves(word) {
      const cuts = [...word].map((_, at) => [word.slice(0, at), word.slice(at)]);
      return cuts.find((halves) => halves.every((half) => half.length > 2 && this.sectionsWith.has(stem(half)))) ?? [];
    }

    score(section, query) {
      const total = (share) => {
        let total = 0;
        for (const matches of query) total += matches.reduce((best, [term, worth]) => Math.max(best, worth * share(term)), 0);
        return total;
      };
      const within = (terms) => total((term) => Number(terms.has(term)));
      const saturated = (counts) => total((term) => 1 - WEIGHT.saturation / (WEIGHT.saturation + (counts.get(term) ?? 0)));
      const bm25 = saturated(section.counts);
      if (bm25 === 0) return 0;
      // A title counts in full only if the query has all of its words.
      const titles = section.titles.map((title, index) => {
        const found = within(title);
        return found && found * Math.min(1, found / section.titleWorths[index]) ** WEIGHT.cover;
      });
      const bestSentence = Math.max(...section.sentences.map(within));
      const score = bm25 + WEIGHT.page * saturated(section.pageCounts) + WEIGHT.bestTitle * Math.max(...titles) + WEIGHT.bestSentence * bestSentence;
      return score * (SPECIALIST_PAGES.test(section.page) ? WEIGHT.specialist : WALKTHROUGHS.test(section.page) ? WEIGHT.walkthrough : 1);
    }

    // What mdBook's searcher calls.
    search(text) {
      const query = this.readQuery(text);
      const results = this.sections.map((section) => ({ ref: section.ref, doc: section.doc, page: section.page, score: this.score(section, query) }));
      const pages = new Set();
      return results
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .filter(({ page }) => !pages.has(page) && pages.add(page));
    }
  }

  elasticlunr.Index.load = (index) => new Index(index.documentStore.docs, window.search.doc_urls);
})();
