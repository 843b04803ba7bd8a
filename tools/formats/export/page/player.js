// Steps through the panels of one trace.
"use strict";

const playInterval = 900;  // milliseconds

class Player {
  constructor(run, trace) {
    this.run = run;
    this.panels = trace.panels;
    let state = [];
    this.states = this.panels.map(panel => {
      state = state.slice();
      for (const [cell, value] of panel.changes) state[cell] = value;
      return state;
    });
    this.turns = this.panels.map(() => 0);  // how often each panel was left forwards
    this.history = [];
    this.network = new NetworkView(run, trace.drawing, p => this.select(p === this.selected ? undefined : p));
    this.timeline = new Timeline(this.panels, panel => this.jump(panel));
    this.status = html("div", {class: "status", "aria-live": "polite"});
    this.details = html("div", {class: "details"});
    this.legend = this.buildLegend();
    this.side = html("div", {class: "side"}, this.status, this.details);
    this.element = html("div", {class: "player"},
      html("div", {class: "screen"}, this.controls(), this.network.element, this.legend), this.side);
    this.jump(0);
  }

  buildLegend() {
    const item = (kind, text) => html("span", {}, html("i", {class: kind}), text);
    const has = part => this.panels.some(panel => panel.part === part);
    const environments = [...new Set(this.run.actions.map(action => action.environment).filter(Boolean))];
    return html("div", {class: "legend"},
      this.panels.some(panel => panel.choices.length) && [item("moving", "moves next"), item("changed", "just changed")],
      item("enabled", "enabled"),
      environments.length > 0 && item("optional", `${environments.join(" or ")} enabled`),
      this.panels[0].faults.length > 0 && item("faulty", "faulty"),
      this.panels.some(panel => panel.round) && item("round", "a round ends"),
      this.panels.some(panel => panel.openRound) && item("round open", "a round has begun"),
      ["approach", "loop", "trap"].map(part => has(part) && item(part, part)));
  }

  hasSteps() {
    return this.panels.length > 1 || this.panels[0].choices.length > 0;
  }

  // The keys that do something in this trace.
  keys() {
    const stepping = ["← → step", "Space play", this.panels.some(panel => panel.round) && "PgUp PgDn round"];
    return [...this.hasSteps() ? stepping : [], "Z zoom", "+ − size", "click a process"].filter(Boolean);
  }

  controls() {
    const button = (text, title, onclick) => html("button", {title, "aria-label": title, onclick}, text);
    const moves = this.hasSteps();
    this.playButton = moves && button("play", "Play or pause (Space)", () => this.togglePlay());
    return html("div", {class: "controls"},
      moves && [
        button("«", "First (Home)", () => this.jump(0)),
        button("‹", "Back (Left)", () => this.back()),
        this.playButton,
        button("›", "Forward (Right)", () => this.forward()),
        button("»", "Last (End)", () => this.jump(this.panels.length - 1)),
        this.timeline.element],
      button("−", "Smaller (-)", () => this.rescale(0.8)),
      button("+", "Larger (+)", () => this.rescale(1.25)),
      button("zoom", "Fill the window (Z)", () => this.zoom()));
  }

  // Returns whether the player handled the key.
  press(key) {
    const action = {
      ArrowRight: () => this.forward(), ArrowLeft: () => this.back(),
      Home: () => this.jump(0), End: () => this.jump(this.panels.length - 1),
      PageDown: () => this.seekRound(1), PageUp: () => this.seekRound(-1),
      " ": () => this.togglePlay(), z: () => this.zoom(),
      "-": () => this.rescale(0.8), "+": () => this.rescale(1.25), "=": () => this.rescale(1.25),
      n: () => this.seekMove(1), p: () => this.seekMove(-1),
      Escape: () => (this.selected !== undefined ? this.select(undefined) : this.zoomed() && this.zoom()),
    }[key];
    if (!this.hasSteps() && !["z", "-", "+", "=", "Escape"].includes(key)) return false;
    action?.();
    return Boolean(action);
  }

  // In a trap the daemon takes a place's choices in turn.
  choice() {
    const {choices} = this.panels[this.at];
    return choices[this.turns[this.at] % choices.length];
  }

  forward(choice = this.choice(), outcome = choice?.to[Math.floor(Math.random() * choice.to.length)]) {
    if (!choice) return this.stop();
    this.history.push(this.at);
    ++this.turns[this.at];
    this.show(outcome);
  }

  back() {
    if (!this.history.length) return this.jump(Math.max(this.at - 1, 0));
    const previous = this.history.pop();
    --this.turns[previous];
    this.show(previous);
  }

  jump(panel) {
    this.history = [];
    this.turns.fill(0);
    this.show(panel);
  }

  seekRound(direction) {
    let panel = this.at + direction;
    while (this.panels[panel] && !this.panels[panel].round) panel += direction;
    this.jump(Math.min(Math.max(panel, 0), this.panels.length - 1));
  }

  togglePlay() {
    if (this.timer || !this.playButton) return this.stop();
    if (!this.choice()) this.jump(0);
    this.timer = setInterval(() => this.forward(), playInterval);
    this.playButton.textContent = "pause";
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
    if (this.playButton) this.playButton.textContent = "play";
  }

  // The panels in which a process moves next.
  movesOf(p) {
    return this.panels.flatMap(({choices}, at) => (choices.some(({step}) => step.some(([q]) => q === p)) ? [at] : []));
  }

  select(p) {
    this.selected = p;
    this.selectedMoves = this.movesOf(p);
    this.timeline.markMoves(this.selectedMoves);
    this.show(this.at);
  }

  nearestMove(direction) {
    return direction > 0 ? this.selectedMoves?.find(at => at > this.at) : this.selectedMoves?.findLast(at => at < this.at);
  }

  seekMove(direction) {
    const panel = this.nearestMove(direction);
    if (panel !== undefined) this.jump(panel);
  }

  zoomed() {
    return this.element.classList.contains("zoomed");
  }

  zoom() {
    this.element.classList.toggle("zoomed");
    this.network.chosenScale = undefined;
    this.fit();
  }

  rescale(factor) {
    this.network.rescale(factor);
    this.fit();
  }

  // The network gets the rest of the window, so that the controls above it stay in sight.
  fit() {
    const top = this.network.view.getBoundingClientRect().top + (this.zoomed() ? 0 : scrollY);
    const height = Math.max(innerHeight - top - this.legend.offsetHeight - 24, Math.min(360, 0.6 * innerHeight));
    this.network.fit(height, this.zoomed() ? 1.6 : 1.1);
    this.side.style.maxHeight = `${height + 70}px`;
  }

  roundMark(at) {
    const {round, openRound, part} = this.panels[at];
    if (round) return `end of round ${round}`;
    if (openRound) return `round ${openRound} has begun`;
    if (part === "trap" || [undefined, "approach"].includes(this.panels[at - 1]?.part)) return "";
    return `in round ${(this.panels.findLast((panel, i) => i < at && panel.round)?.round ?? 0) + 1}`;
  }

  show(at) {
    const panel = this.panels[this.at = at];
    const previous = this.history.at(-1) ?? (this.panels[at - 1]?.part === "trap" ? -1 : at - 1);
    const round = this.roundMark(at);
    this.timeline.show(at, panel.title);
    this.network.show(this.states[at], this.states[previous], panel, this.choice()?.step ?? [], this.selected);
    fill(this.status, html("h3", {}, panel.title),
      round && html("span", {class: "mark round"}, round),
      panel.marks.map(mark => html("span", {class: "mark"}, mark)));
    fill(this.details, this.selected !== undefined && this.selection(panel),
      panel.part === "trap" && panel.choices.length > 0 && this.strategy(panel), this.explain(panel));
  }

  // The selected process beside its neighbours, with what it can do here.
  selection(panel) {
    const {run, selected} = this;
    const values = p => run.cells.flatMap((cell, c) => (cell.listed && cell.owner === p ? `${cell.name} = ${this.states[this.at][c]}` : []));
    const row = p => html("div", {class: "mover"}, html("b", {}, run.names[p]), values(p).join(", "));
    const enabled = panel.enabled.filter(([p]) => p === selected).map(([, action]) => run.actions[action].name);
    const seek = (text, title, direction) => html("button", {title, onclick: () => this.seekMove(direction),
      ...(this.nearestMove(direction) === undefined && {disabled: ""})}, text);
    return html("div", {class: "selection"},
      html("h5", {}, `Process ${run.titles[selected]}`), row(selected),
      html("p", {}, enabled.length ? `Enabled: ${enabled.join(", ")}` : "Not enabled"),
      html("p", {}, seek("‹ its last move", "P", -1), " ", seek("its next move ›", "N", 1)),
      html("h4", {}, "Its neighbours"), this.network.neighbours(selected).map(row));
  }

  describe([p, action]) {
    return `${this.run.names[p]}: ${this.run.actions[action].name}`;
  }

  strategy(panel) {
    return [html("h4", {}, "The daemon's strategy here, in turn"), panel.choices.map(choice =>
      html("p", {class: choice === this.choice() ? "choice due" : "choice"},
        choice.step.map(move => this.describe(move)).join(", "), " → ",
        this.outcomes(choice)))];
  }

  // A button for each way the coins can fall, with the values that tell it from the others. Where
  // there is only one, it has the values that change.
  outcomes(choice) {
    const {run, states} = this;
    const compared = choice.to.length > 1 ? choice.to : [this.at, ...choice.to];
    const cells = [...run.cells.keys()].filter(c => compared.some(to => states[to][c] !== states[compared[0]][c]));
    const name = ({owner, receiver, name}) => (owner < 0 || receiver >= 0 ? name : `${run.names[owner]}.${name}`);
    return choice.to.map(to => html("button", {onclick: () => this.forward(choice, to)},
      cells.map(c => `${name(run.cells[c])} = ${states[to][c]}`).join(", ") || "no change", " ",
      html("small", {}, this.panels[to].title.toLowerCase())));
  }

  // What the next step writes to the cells that pass `test`, unless that is up to the coins of a trap.
  changes(test) {
    const {to} = this.choice() ?? {to: []};
    if (to.length !== 1) return [];
    const [now, next] = [this.states[this.at], this.states[to[0]]];
    return this.run.cells.flatMap((cell, c) =>
      test(cell) && now[c] !== next[c] ? `${cell.name}: ${now[c]} → ${next[c]}` : []);
  }

  // Each action once, with its line and the processes that take it. A channel belongs to neither end.
  explain(panel) {
    const {names} = this.run;
    const step = this.choice()?.step;
    const moves = step ?? panel.enabled;
    const ownChanges = p => this.changes(cell => cell.owner === p && cell.receiver < 0);
    const unchanged = this.choice()?.to.length === 1 ? "keeps its values" : "";
    const row = (who, changes) => html("div", {class: "mover"}, html("b", {}, who), changes.join(", ") || html("small", {}, unchanged));
    const actions = [...new Set(moves.map(([, action]) => action))].map(a => {
      const {name, environment, partner, idle, source} = this.run.actions[a];
      const movers = moves.filter(([, action]) => action === a).map(([p]) => p);
      return html("div", {class: "action"},
        html("h5", {}, name, html("small", {}, environment && ` ${environment}`,
          !step && ` at ${movers.map(p => names[p]).join(", ")}`)),
        step && [...movers, ...partner >= 0 ? [partner] : []].map(p => row(names[p], ownChanges(p))),
        idle ? html("p", {}, "No rule applies to this pair, so the meeting changes nothing.") : excerpt(source));
    });
    const globals = ownChanges(-1);
    return [html("h4", {}, step ? "Next step" : moves.length ? "Enabled" : "Nothing is enabled"), actions,
      globals.length > 0 && row("global", globals), this.changes(cell => cell.receiver >= 0).map(change => row("channel", [change]))];
  }
}
