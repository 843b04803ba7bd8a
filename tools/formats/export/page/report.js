// The view of one instance: its answers on the left, and the chosen one with its trace.
"use strict";

// The tables of a potential. Those of the shares, which are long, start folded.
function certificate({summary, tables}) {
  return html("div", {class: "certificate"},
    html("p", {class: "explanation"}, prose(summary)),
    tables.map(rows => html("details", rows[0][0].startsWith("share") ? {} : {open: ""},
      html("summary", {}, rows[0][0]), titledTable(rows))));
}

function proof(passages) {
  const list = steps => steps.length > 0 && html("ol", {}, steps.map(({number, text, facts, inner}) =>
    html("li", {value: number}, prose(text),
      facts.length > 0 && html("ul", {}, facts.map(fact => html("li", {}, prose(fact)))), list(inner))));
  return html("div", {class: "proof"}, passages.map(({text, steps}) => [text && html("p", {}, prose(text)), list(steps)]));
}

class ReportView {
  constructor(run) {
    this.run = run;
    this.main = html("main");
    this.keys = html("p", {class: "keys"});
    this.buttons = run.answers.map((shown, i) => html("button", {onclick: () => { location.hash = this.address(i); }},
      html("span", {class: "label"}, shown.name,
        html("small", {}, [shown.kind, shown.trace && "trace"].filter(Boolean).join(" · "))),
      chip(shown.answer)));
    this.element = html("div", {},
      banner(run.title, run.outcome, run.facts),
      html("div", {class: "columns"},
        html("nav", {"aria-label": "answers"}, this.buttons,
          run.warnings.map(warning => html("p", {class: "warning"}, prose(warning))),
          this.keys),
        this.main),
      censusSheets(run));
  }

  // Shows the answer that the address names, now and whenever the address changes.
  open() {
    const followAddress = () => {
      const named = this.run.answers.findIndex((_, i) => new URL(this.address(i), location).hash === location.hash);
      this.choose(named >= 0 ? named : this.run.leading);
    };
    addEventListener("hashchange", followAddress);
    addEventListener("resize", () => this.player?.fit());
    followAddress();
  }

  // A measure may have the name of a claim, and is then told apart by its kind.
  address(index) {
    const {name, kind} = this.run.answers[index];
    const first = this.run.answers.findIndex(shown => shown.name === name);
    return `#${encodeURIComponent(first === index ? name : `${kind}-${name}`)}`;
  }

  choose(index) {
    const shown = this.run.answers[index];
    if (!shown || index === this.chosen) return;
    this.player?.stop();
    this.chosen = index;
    this.buttons.forEach((button, i) => button.setAttribute("aria-current", i === index));
    const run = shown.run ?? this.run;  // in a proof for every network, each trace has its own
    this.player = shown.trace ? new Player(run, shown.trace) : undefined;
    fill(this.main,
      html("h2", {}, shown.title, html("small", {}, shown.notes)),
      shown.explanation && html("p", {class: "explanation"}, prose(shown.explanation)),
      shown.proof && proof(shown.proof),
      shown.certificate && certificate(shown.certificate),
      this.player?.element ?? (run.drawing && html("div", {class: "stage bare"}, bareNetwork(run.drawing, run.names))),
      excerpt(shown.source));
    const keys = [...this.run.answers.length > 1 ? ["↑ ↓ answer"] : [], ...this.player?.keys() ?? []];
    fill(this.keys, keys.map(text => html("span", {}, text)));
    this.player?.fit();
  }

  press(key) {
    const offset = {ArrowDown: 1, ArrowUp: -1}[key];
    if (!offset) return this.player?.press(key);
    if (!this.run.answers[this.chosen + offset]) return false;  // so the page scrolls on
    this.choose(this.chosen + offset);
    location.replace(this.address(this.chosen));
    return true;
  }
}
