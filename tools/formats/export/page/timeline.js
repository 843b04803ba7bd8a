// The bar that shows the parts and rounds of a trace, and where the player is in it.
"use strict";

const mostRoundMarks = 20;
const mostSeparateStates = 60;

class Timeline {
  // `onseek` gets the panel that was clicked or dragged to.
  constructor(panels, onseek) {
    this.count = panels.length;
    this.cursor = html("span", {class: "cursor"});
    this.moves = svg("path");
    const seek = event => {
      if (!(event.buttons & 1)) return;
      this.element.setPointerCapture(event.pointerId);
      const {left, width} = this.element.getBoundingClientRect();
      onseek(Math.min(Math.max(Math.floor((event.clientX - left) / width * this.count), 0), this.count - 1));
    };
    this.element = html("div", {
      class: "timeline", role: "slider", tabindex: 0, "aria-label": "the trace", "aria-valuemin": 0, "aria-valuemax": this.count - 1,
      onpointerdown: seek, onpointermove: event => this.element.hasPointerCapture(event.pointerId) && seek(event),
    },
      this.parts(panels),
      svg("svg", {class: "moves", viewBox: `0 0 ${this.count} 1`, preserveAspectRatio: "none"}, this.moves),
      this.cursor, this.rounds(panels));
  }

  percent(panels) {
    return `${100 * panels / this.count}%`;
  }

  // A box for each state of a short trace, and for each part of a long one.
  parts(panels) {
    const starts = panels.flatMap((panel, i) =>
      (this.count <= mostSeparateStates || panel.part !== panels[i - 1]?.part ? [i] : []));
    return starts.map((start, i) => html("span", {class: `part ${panels[start].part}`,
      style: `left: ${this.percent(start)}; width: ${this.percent((starts[i + 1] ?? this.count) - start)}`}));
  }

  // Of many rounds only some have a mark, and the last always has one.
  rounds(panels) {
    const ends = panels.flatMap((panel, at) => (panel.round || panel.openRound ? [{at, ...panel}] : []));
    const stride = ends.length > mostRoundMarks ? tickSpacing(ends.length / 2, true) : 1;
    const least = this.count / (stride > 1 ? 12 : 2 * mostRoundMarks);  // states between two marks
    let next = Infinity;
    return ends.reverse().flatMap(({at, round, openRound}, i) => {
      if (i > 0 && (round % stride || next - at < least)) return [];
      next = at;
      return html("span", {class: round ? "round" : "round open", style: `left: ${this.percent(at + 0.5)}`}, round || openRound);
    }).reverse();
  }

  markMoves(panels) {
    this.moves.setAttribute("d", panels.map(at => `M${at + 0.2},0h0.6v1h-0.6Z`).join(""));
  }

  show(at, title) {
    this.cursor.style = `left: ${this.percent(at)}; width: ${this.percent(1)}`;
    this.element.setAttribute("aria-valuenow", at);
    this.element.setAttribute("aria-valuetext", title);
  }
}
