// Ranks the pages of the book for a query, in place of mdBook's own ranking of sections.
//
// A section's titles are its heading, that heading's clauses, and its phrases in topics.js. Its score is BM25F over those and its
// text, plus BM25 over its whole page, plus rewards for having the query's words close together. A page is listed once, under its
// best section.

(() => {
  const WEIGHT = {
    // Where a section has the query's words, relative to its text.
    title: 3,
    outerHeading: 0.6,
    page: 1.1,
    bestTitle: 1.3,
    bestSentence: 0.2,
    adjacent: 0.2,
    sameWords: 0.7,
    // What sort of word it is: see words.js.
    subject: 1.3,
    weakWord: 0.35,
    letterOrNumber: 0.6,
    // How it stands in the query.
    synonym: 0.75,
    partOfWord: 0.4,
    aside: 0.7,
    // What sort of page it is.
    sideline: 0.65,
  };
  // BM25's k1 for a section and for a page, and its b.
  const [SECTION_K1, PAGE_K1, B] = [1.2, 3, 0.6];
  // These pages have the words of every topic, but seldom the answer that a game maker wants, except where topics.js says so.
  const SIDELINES = /internals|performance|math-costs|tutorial|porting|adventure|racer|shooter/;
  // The sections of these have unrelated topics, so the rest of the page says nothing about one: each stands for its own page.
  const COLLECTIONS = /recipes|from-sgdk|hardware/;
  // What follows these is background, as in "play a sound when the player jumps".
  const STARTS_ASIDE = /^(when|while|after|like|if|so|for|because)$/;

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const pairs = (terms) => terms.slice(1).map((term, index) => `${terms[index]} ${term}`);

  function count(counts, terms, weight = 1) {
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + weight);
    return counts;
  }

  // True if one letter has been added, dropped or changed, or two have been swapped.
  function isTypo(a, b) {
    let same = 0;
    while (same < a.length && a[same] === b[same]) same++;
    const [x, y] = [a.slice(same), b.slice(same)];
    return x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1) || x === y[1] + y[0] + y.slice(2);
  }

  function readSection(ref, doc, url) {
    const [page, anchor] = url.split(".html#");
    const clauses = doc.title.split(/[,?:] /).filter((clause) => clause !== doc.title && Words.terms(clause).length > 1);
    const titles = [doc.title, ...clauses, ...(TOPICS[page]?.[anchor]?.split(",") ?? [])].map(Words.terms);
    const sentences = doc.body.split(/[.?] /).map(Words.terms);
    return {
      ref,
      doc,
      page,
      isSideline: SIDELINES.test(page) && !TOPICS[page]?.[anchor],
      text: sentences.flat(),
      titles: titles.map((terms) => new Set(terms)),
      sentences: sentences.map((terms) => new Set(terms)),
      pairs: new Set([...titles, ...sentences].flatMap(pairs)),
    };
  }

  class Index {
    constructor(docs, urls) {
      this.sections = Object.entries(docs).map(([ref, doc]) => readSection(ref, doc, urls[ref]));
      const words = Object.values(docs).flatMap(({ body }) => Words.split(body));
      this.partsOf = new Map(words.filter(({ parts }) => parts.length > 0).map(({ whole, parts }) => [whole, parts]));

      const meanLength = sum(this.sections.map(({ text }) => text.length)) / this.sections.length;
      const [sectionsWith, sectionsRepeating, pages] = [new Map(), new Map(), new Map()];
      for (const section of this.sections) {
        const { doc, page, text, titles } = section;
        const inTitles = count(new Map(), titles.flatMap((title) => [...title]));
        for (const [term, times] of count(new Map(inTitles), text)) {
          count(sectionsWith, [term]);
          count(sectionsRepeating, [term], Number(times > 1));
        }

        section.counts = count(new Map(), text, 1 / (1 - B + (B * text.length) / meanLength));
        for (const [term, times] of inTitles) count(section.counts, [term], WEIGHT.title * Math.sqrt(times));
        count(section.counts, Words.terms(doc.breadcrumbs.split(" » ").slice(1, -1).join(" ")), WEIGHT.outerHeading);

        if (!pages.has(page)) pages.set(page, new Map());
        section.pageCounts = COLLECTIONS.test(page) ? new Map() : pages.get(page);
        section.counts.forEach((times, term) => count(section.pageCounts, [term], times));
      }

      this.worths = new Map();
      for (const [term, sections] of sectionsWith) {
        const rarity = Math.log(1 + (this.sections.length - sections + 0.5) / (sections + 0.5));
        // A section repeats its subject, but not a word that it has by chance.
        const burstiness = Math.sqrt((sectionsRepeating.get(term) + 0.5) / (sections + 2));
        this.worths.set(term, rarity * burstiness * (WEIGHT[Words.sortOf(term)] ?? 1));
      }
    }

    knows(word) {
      return this.worths.has(Words.stem(word));
    }

    // The terms of the book that can stand for a word of the query, each with its worth. The last word may be half typed.
    matches(word, isLast) {
      const term = Words.stem(word);
      let others = Words.synonyms(term).filter((other) => this.worths.has(other));
      if (!this.knows(word) && others.length === 0) {
        const known = [...this.worths.keys()];
        if (isLast) others = known.filter((other) => other.startsWith(word));
        if (others.length === 0 && term.length > 5) others = known.filter((other) => isTypo(term, other));
      }
      const most = this.worths.get(term) ?? Infinity;
      const matches = others.map((other) => [other, WEIGHT.synonym * Math.min(most, this.worths.get(other))]);
      return this.knows(word) ? [[term, most], ...matches] : matches;
    }

    halves(word) {
      const cuts = [...word].map((_, at) => [word.slice(0, at), word.slice(at)]);
      return cuts.find((halves) => halves.every((half) => half.length > 2 && this.knows(half))) ?? [];
    }

    // The matches of each word of a query. `frame rate` also finds `framerate`, and the other way round.
    readQuery(text) {
      const wanted = new Map();
      let emphasis = 1;
      const want = (word, weight, isLast = false) => {
        if (Words.isStopWord(word) || (weight < 1 && wanted.has(Words.stem(word)))) return;
        wanted.set(Words.stem(word), this.matches(word, isLast).map(([term, worth]) => [term, worth * weight * emphasis]));
      };
      Words.split(text).forEach(({ whole, parts }, index, all) => {
        if (wanted.size > 1 && STARTS_ASIDE.test(whole)) emphasis = WEIGHT.aside;
        want(whole, 1, index === all.length - 1);
        if (parts.length === 0) parts = this.partsOf.get(whole) ?? (this.knows(whole) ? [] : this.halves(whole));
        for (const part of parts) want(part, this.knows(whole) ? WEIGHT.partOfWord : 1);
        const joined = whole + (all[index + 1]?.whole ?? "");
        if (this.knows(joined)) want(joined, WEIGHT.partOfWord);
      });
      return [...wanted.values()];
    }

    score(section, query, queryTerms) {
      const worthOf = (terms) => sum([...terms].map((term) => this.worths.get(term)));
      const total = (share) =>
        sum(query.map((matches) => matches.reduce((best, [term, worth]) => Math.max(best, worth * share(term)), 0)));
      const bm25 = (counts, k1) => total((term) => 1 - k1 / (k1 + (counts.get(term) ?? 0)));
      const within = (terms) => total((term) => Number(terms.has(term)));

      const own = bm25(section.counts, SECTION_K1);
      if (own === 0) return 0;
      // A title counts in full only if the query has all of its words.
      const titles = section.titles.map((title) => {
        const found = within(title);
        return found && found * Math.sqrt(Math.min(1, found / worthOf(title)));
      });
      const score =
        own +
        WEIGHT.page * bm25(section.pageCounts, PAGE_K1) +
        WEIGHT.bestTitle * Math.max(...titles) +
        WEIGHT.bestSentence * Math.max(...section.sentences.map(within)) +
        WEIGHT.adjacent * worthOf(pairs(queryTerms).filter((pair) => section.pairs.has(pair)).flatMap((pair) => pair.split(" ")));
      // A query that is nearly a title, weak words and all, means that section.
      const likeness = section.titles.map((title) => {
        const shared = queryTerms.filter((term) => title.has(term)).length;
        return shared && shared / (queryTerms.length + title.size - shared);
      });
      return score * (1 + WEIGHT.sameWords * Math.max(...likeness) ** 2) * (section.isSideline ? WEIGHT.sideline : 1);
    }

    // What mdBook's searcher calls.
    search(text) {
      const [query, queryTerms] = [this.readQuery(text), [...new Set(Words.terms(text))]];
      const pages = new Set();
      return this.sections
        .map((section) => ({ ...section, score: this.score(section, query, queryTerms) }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .filter(({ page }) => !pages.has(page) && pages.add(page));
    }
  }

  elasticlunr.Index.load = (index) => new Index(index.documentStore.docs, window.search.doc_urls);
})();
