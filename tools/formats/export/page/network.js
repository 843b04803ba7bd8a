// The network of a trace, with one card for each process. html.cpp sizes the cards for these rows.
"use strict";

const [titleHeight, rowHeight, tagHeight] = [20, 17, 18];  // pixels
const tagLetterWidth = 7.3;
const readableScale = 0.92;  // a network that needs less to fit is scrolled

class NetworkView {
  // `onselect` gets the process whose card was clicked.
  constructor(run, drawing, onselect) {
    this.run = run;
    this.drawing = drawing;
    this.values = [];  // the element that shows each cell
    this.tags = [];
    this.faults = [];  // the element that marks each process as faulty
    this.channelCells = [...run.cells.keys()].filter(c => run.cells[c].receiver >= 0);
    this.arrows = svg("g", {class: "arrows"});
    this.selectedLinks = svg("path", {class: "links selected"});
    this.cards = run.names.map((_, p) => this.card(p, onselect));
    this.globals = html("div", {class: "globals"}, run.cells.map((cell, c) => cell.listed && cell.owner < 0 &&
      html("span", {}, `${cell.name} `, this.values[c] = html("b"))));
    this.picture = canvas(drawing, 6, "the configuration", this.selectedLinks, this.cards, this.arrows,
      this.channels());
    this.picture.setAttribute("role", "group");
    this.view = html("div", {class: "view"}, this.picture);
    this.element = html("div", {class: "stage"}, this.globals, this.view);
  }

  card(p, onselect) {
    const [width, height] = this.drawing.node;
    const [x, y] = this.drawing.centers[p];
    let baseline = titleHeight - 4;
    const rows = this.run.cells.map((cell, c) => cell.listed && cell.owner === p && [
      svg("text", {class: "name", x: 7, y: baseline += rowHeight}, cell.name),
      this.values[c] = svg("text", {x: width - 7, y: baseline, "text-anchor": "end"}),
    ]);
    this.tags[p] = svg("g", {class: "tag", transform: `translate(0,${height - tagHeight})`});
    return svg("g", {
      transform: `translate(${x - width / 2},${y - height / 2})`, tabindex: 0, role: "button",
      "aria-label": `process ${this.run.names[p]}`,
      onclick: () => onselect(p),
      onkeydown: event => {
        if (!["Enter", " "].includes(event.key)) return;
        onselect(p);
        event.preventDefault();
      },
    },
      svg("rect", {class: "box", width, height, rx: 7}),
      svg("text", {class: "title", x: width / 2, y: titleHeight - 5}, this.run.titles[p]),
      rows, this.faults[p] = svg("text", {class: "fault", x: width / 2, y: baseline + rowHeight}), this.tags[p]);
  }

  // The messages of each channel stand in the middle of its link, one line for each channel.
  channels() {
    return this.drawing.links.map(([p, q]) => {
      const isOnLink = ({owner, receiver}) => (owner === p && receiver === q) || (owner === q && receiver === p);
      const cells = this.channelCells.filter(c => isOnLink(this.run.cells[c]));
      const [x, y] = [0, 1].map(axis => (this.drawing.centers[p][axis] + this.drawing.centers[q][axis]) / 2);
      return cells.map((c, i) => svg("text", {class: "channel", x, y: y + (i - cells.length / 2 + 0.75) * rowHeight},
        `${this.run.cells[c].name} `, this.values[c] = svg("tspan")));
    });
  }

  // From the edge of p's card along the link to q.
  arrow(p, q) {
    const [from, to] = [p, q].map(node => this.drawing.centers[node]);
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const [width, height] = this.drawing.node;
    const inside = Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
    const angle = Math.atan2(dy, dx) * 180 / Math.PI;
    return svg("path", {d: "M0,-1.5H3V-6L12,0L3,6V1.5H0Z",
      transform: `translate(${from[0] + dx * inside},${from[1] + dy * inside}) rotate(${angle})`});
  }

  // The foot of a card names its actions, as far as they fit.
  tag(label) {
    const [width] = this.drawing.node;
    const room = Math.floor((width - 6) / tagLetterWidth);
    const letters = [...label];
    return [svg("rect", {x: 2, width: width - 4, height: tagHeight - 2, rx: 5}),
      svg("text", {x: width / 2, y: tagHeight - 6}, letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : label)];
  }

  neighbours(p) {
    return this.drawing.links.flatMap(([a, b]) => (a === p ? [b] : b === p ? [a] : []));
  }

  // `before` is the configuration that led here, if there is one.
  show(state, before, {enabled, faults}, step, selected) {
    const {run, drawing} = this;
    state.forEach((value, c) => {
      if (!this.values[c]) return;
      this.values[c].textContent = value;
      // A process that is not Byzantine has no values for its faces, and shows no row for them.
      if (run.cells[c].owner >= 0 && run.cells[c].listed) {
        this.values[c].previousSibling.style.visibility = value === "" ? "hidden" : "";
      }
      this.values[c].setAttribute("class", before && before[c] !== value ? "value changed" : "value");
    });
    fill(this.arrows, run.cells.map((cell, c) => {
      const target = cell.pointer ? run.names.indexOf(state[c]) : -1;
      return target >= 0 && target !== cell.owner && this.arrow(cell.owner, target);
    }));
    const met = new Map(step.map(([p, a]) => [run.actions[a].partner, {name: `met by ${run.names[p]}`}]));
    this.cards.forEach((card, p) => {
      const [open, taken] = [enabled, step].map(moves => moves.filter(([q]) => q === p).map(([, a]) => run.actions[a]));
      if (met.has(p)) taken.push(met.get(p));
      const kind = taken.length ? "moving" : open.some(action => !action.environment) ? "enabled" :
        open.length ? "optional" : "idle";
      card.setAttribute("class", `card ${kind}${p === selected ? " selected" : ""}${faults[p] ? " faulty" : ""}`);
      this.faults[p].textContent = faults[p] ?? "";
      card.setAttribute("aria-pressed", p === selected);
      const label = (taken.length ? taken : open).map(action => action.name).join(taken.length ? " + " : " | ");
      fill(this.tags[p], label && (taken.length > 0 || label !== faults[p]) && this.tag(label));
    });
    this.selectedLinks.setAttribute("d",
      this.neighbours(selected).map(q => `M${drawing.centers[selected]}L${drawing.centers[q]}`).join(""));
    this.followed = selected ?? step[0]?.[0];
    this.follow();
  }

  // Scrolls the network, and never the page, until the selected or the first moving process shows.
  follow() {
    if (this.followed === undefined) return;
    const [card, view] = [this.cards[this.followed], this.view].map(element => element.getBoundingClientRect());
    const shift = (low, high, least, most) => Math.min(low - least - 20, 0) + Math.max(high - most + 30, 0);
    this.view.scrollBy(shift(card.left, card.right, view.left, view.right), shift(card.top, card.bottom, view.top, view.bottom));
  }

  // Gives the view at most `height` pixels. Unless the reader has chosen a scale, the network
  // fills it as far as its text stays readable.
  fit(height, greatestScale) {
    const natural = this.picture.viewBox.baseVal;
    const fitting = Math.min((this.view.offsetWidth - 1) / natural.width, (height - 1) / natural.height);
    this.scale = this.chosenScale ?? Math.min(Math.max(fitting, readableScale), greatestScale);
    this.view.style.maxHeight = `${height}px`;
    this.picture.setAttribute("width", natural.width * this.scale);
    this.picture.setAttribute("height", natural.height * this.scale);
    this.follow();
  }

  rescale(factor) {
    this.chosenScale = Math.min(Math.max(this.scale * factor, 0.02), 3);
  }
}
