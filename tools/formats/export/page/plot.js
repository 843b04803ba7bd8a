// A worst case of a sweep against the size of the network, with one curve for each setting.
"use strict";

const [plotWidth, plotHeight] = [560, 300];

function shortNumber(value) {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
}

function sizesOf(items) {
  return [...new Set(items.map(item => item.size))].sort((a, b) => a - b);
}

// A line of the grid, with its label on the left.
function level(left, right, y, text, style = "") {
  return [svg("path", {class: `rule ${style}`, d: `M${left},${y}H${right}`}), svg("text", {x: left - 6, y: y + 4, "text-anchor": "end"}, text)];
}

// Red is kept for failures.
function curveColour(curve, curves) {
  return curves > 1 ? `hsl(${30 + (190 + 107 * curve) % 280} 65% 44%)` : "var(--blue)";
}

// A point without a value stands above the others, on a level of its own with this label and mark.
const valueless = {
  unbounded: {label: "no bound", mark: "∞", key: "Unbounded: the daemon can keep an execution from its goal for as long as it likes."},
  unknown: {label: "no answer", mark: "?", key: "No answer: an instance there has an error, or met a limit."},
  none: {label: "no value", mark: "–", key: "No configuration there meets the measure's condition."},
};

// The points of one size stand side by side, so that equal values stay visible.
function spreadPoints(points, x, room) {
  for (const size of new Set(points.map(point => point.size))) {
    const own = points.filter(point => point.size === size).sort((a, b) => a.curve - b.curve);
    const gap = Math.min(14, room / own.length);
    own.forEach((point, i) => { point.x = x(size) + gap * (i - (own.length - 1) / 2); });
  }
}

// Each value is printed above its point, once for equal points, and only where there is room.
function valueLabels(points) {
  const byValue = new Map();
  for (const point of points) {
    const text = (point.atLeast ? "≥" : "") + shortNumber(point.value);
    const key = `${point.size} ${text}`;
    byValue.set(key, [...byValue.get(key) ?? [], {...point, text}]);
  }
  const placed = [];
  for (const equal of byValue.values()) {
    const {text, y} = equal[0];
    const x = equal.reduce((sum, point) => sum + point.x, 0) / equal.length;
    const free = y => placed.every(other =>
      Math.abs(other.y - y) >= 11 || Math.abs(other.x - x) >= 3.6 * (other.text.length + text.length) + 2);
    const height = [y - 9, y + 17].find(free);
    if (height !== undefined) placed.push({text, x, y: height});
  }
  return placed.map(({text, x, y}) => svg("text", {class: "figure", x, y, "text-anchor": "middle"}, text));
}

// A dot where all claims hold, a cross where one fails, and a ring where that is not known.
function pointMark({x, y, value, text, verdict, tip}) {
  const title = svg("title", {}, tip);
  if (value === null) return svg("text", {class: `valueless ${text === "unbounded" ? "endless" : "missing"}`, x, y: y + 5, "text-anchor": "middle"}, valueless[text].mark, title);
  if (verdict === "fails") return svg("path", {class: "cross", d: `M${x - 4},${y - 4}l8,8m0,-8l-8,8`}, title);
  return svg("circle", {class: verdict === "holds" ? "" : "hollow", cx: x, cy: y, r: 4}, title);
}

function plotKey(points) {
  const finite = points.filter(point => point.value !== null);
  return [
    finite.some(point => point.verdict === "fails") && "✕  A property fails there, so the value is not that of a correct protocol.",
    finite.some(point => !["holds", "fails"].includes(point.verdict)) && "○  An instance there has an error or no answer.",
    ...Object.entries(valueless).map(([text, {mark, key}]) => points.some(point => point.text === text) && `${mark}  ${key}`),
    finite.some(point => point.atLeast) && "≥  The worst case is at least this.",
  ].map(line => line && html("p", {class: "key"}, line));
}

// `index` is the quantity's place in the values of each group. Each column of the table is a curve.
function plot({name, meaning}, index, {axis: axisName, groups, columns}) {
  const points = columns.flatMap((column, curve) => column.groups.map(g => groups[g]).map(group =>
    ({...group, ...group.values[index], curve,
      tip: `${[`${axisName} = ${group.size}`, group.setting].filter(Boolean).join(", ")}: ${group.values[index].text}`})));
  const finite = points.filter(point => point.value !== null);
  const above = Object.keys(valueless).filter(text => points.some(point => point.text === text));
  const heightAbove = text => 16 + 22 * above.indexOf(text);
  const [left, right, top, bottom] = [70, plotWidth - 8, above.length ? 30 + 22 * above.length : 24, plotHeight - 38];
  const sizes = sizesOf(points);
  const slot = (right - left) / (sizes.at(-1) - sizes[0] + 1);
  const x = size => left + slot * (size - sizes[0] + 0.5);
  const greatest = finite.reduce((most, point) => Math.max(most, point.value), 0);
  const least = finite.reduce((most, point) => Math.min(most, point.value), 0);
  const spacing = tickSpacing(greatest - least || 1, finite.every(point => Number.isInteger(point.value)));
  const lowest = Math.floor(least / spacing);
  const levels = Math.max(Math.ceil(greatest / spacing) - lowest, 1);
  const y = value => bottom - (bottom - top) * (value / spacing - lowest) / levels;
  spreadPoints(points, x, 0.85 * slot);
  for (const point of points) point.y = point.value === null ? heightAbove(point.text) : y(point.value);

  const colour = curve => curveColour(curve, columns.length);
  const grid = Array.from({length: levels + 1}, (_, i) => (lowest + i) * spacing).map(value => level(left, right, y(value), shortNumber(value)));
  const axis = sizes.filter((_, i) => i % Math.ceil(sizes.length / 14) === 0).map(size =>
    svg("text", {x: x(size), y: bottom + 20, "text-anchor": "middle"}, size));
  const series = columns.map((_, curve) => {
    const own = points.filter(point => point.curve === curve).sort((a, b) => a.size - b.size);
    const joins = point => point && point.value !== null && point.verdict !== "fails";
    const line = own.map((point, i) => (joins(point) ? `${joins(own[i - 1]) ? "L" : "M"}${point.x},${point.y}` : ""));
    return svg("g", {style: `color: ${colour(curve)}`}, svg("path", {class: "series", d: line.join("")}), own.map(pointMark));
  });
  return html("div", {class: "plot"}, html("h5", {}, name, " ", html("small", {}, meaning)),
    svg("svg", {viewBox: `0 0 ${plotWidth} ${plotHeight}`, role: "img", "aria-label": `${name} against ${axisName}`},
      grid, above.map(text => level(left, right, heightAbove(text), valueless[text].label, "dashed")), axis,
      svg("text", {x: (left + right) / 2, y: plotHeight - 3, "text-anchor": "middle"}, axisName), series, valueLabels(finite)),
    html("div", {class: "legend"}, columns.map(({title}, curve) =>
      title && html("span", {}, html("i", {style: `background: ${colour(curve)}`}), title))),
    plotKey(points));
}
