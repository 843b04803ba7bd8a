// The starts by their worst case, as bars, and tables of configurations.
"use strict";

const digitWidth = 7;  // pixels

// The last bar has the starts without a bound, if there are any. The one before has the worst value.
function startHistogram(name, bars) {
  const [left, right, top, bottom] = [76, plotWidth - 16, 20, plotHeight - 38];
  const most = Math.max(1, ...bars.map(bar => bar.count));
  const spacing = tickSpacing(most, true);
  const levels = Math.ceil(most / spacing);
  const y = count => bottom - (bottom - top) * count / spacing / levels;
  const endless = bars.at(-1).label === "unbounded";
  const worst = bars.length - (endless ? 2 : 1);
  const gap = endless && bars.length > 8 ? 36 : 0;  // before the last bar, so that both ticks fit
  const slot = (right - left - gap) / Math.max(bars.length, 8);
  const x = i => left + slot * (i + 0.5) + (i > worst ? gap : 0);
  const tick = i => (i > worst ? "∞" : bars[i].label.split("..")[0]);
  const tickWidth = digitWidth * tick(Math.max(worst, 0)).length + 16;
  const every = Math.ceil(tickWidth / slot);
  const countsFit = bars.every(bar => digitWidth * grouped(bar.count).length <= slot);
  const boxed = bars.map((bar, i) => {
    const height = bar.count && Math.max(bottom - y(bar.count), 1.5);  // a rare value stays visible
    return {...bar, tone: i > worst ? "endless" : i === worst ? "worst" : "",
      box: {x: x(i) - 0.4 * slot, y: bottom - height, width: 0.8 * slot, height}};
  });
  const grid = Array.from({length: levels + 1}, (_, i) => i * spacing).map(count => level(left, right, y(count), grouped(count)));
  const labels = boxed.map(({count, box}, i) => [
    (i >= worst || (i % every === 0 && i + every <= worst)) && svg("text", {x: x(i), y: bottom + 18, "text-anchor": "middle"}, tick(i)),
    (countsFit || i >= worst) && svg("text", {class: "figure", x: x(i), y: box.y - 5, "text-anchor": "middle"}, grouped(count))]);
  return countedBars(boxed, name, "start", slots =>
    svg("svg", {viewBox: `0 0 ${plotWidth} ${plotHeight}`, "aria-label": `starts against ${name}`}, grid, slots, labels,
      svg("text", {x: (left + right) / 2, y: plotHeight - 3, "text-anchor": "middle"}, `worst case of ${name}`)));
}

function censusSheets(run) {
  return (run.censuses ?? []).map(({title, name, bars, rows}) => sheet(title,
    bars.length > 0 && startHistogram(name, bars),
    rows.length > 1 && html("div", {class: "results"}, titledTable(rows, cell => html("code", {}, cell)))));
}
