// The view of a sample: the figures, each mean against each axis, and how the values are spread.
"use strict";

function compactNumber(value) {
  return value.toLocaleString("en", {notation: value >= 1e5 ? "compact" : "standard", maximumSignificantDigits: 5});
}

// Maps the values to the pixels from `near` to `far`, and has round ticks. A linear axis includes 0.
function valueAxis(values, logarithmic, near, far) {
  const positive = values.filter(value => value > 0);
  const most = positive.reduce((a, b) => Math.max(a, b), 0) || 1;
  if (!logarithmic) {
    const least = values.reduce((a, b) => Math.min(a, b), 0);
    const spacing = tickSpacing(most - least, most - least >= 5);
    const first = Math.floor(least / spacing);
    const count = Math.ceil(most / spacing) - first;
    return {ticks: Array.from({length: count + 1}, (_, i) => (first + i) * spacing), at: value => near + (far - near) * (value / spacing - first) / count};
  }
  const low = Math.floor(Math.log10(positive.reduce((a, b) => Math.min(a, b), most)));
  const count = Math.max(Math.ceil(Math.log10(most)) - low, 1);
  return {ticks: Array.from({length: count + 1}, (_, i) => 10 ** (low + i)),
    at: value => near + (far - near) * Math.max(Math.log10(Math.max(value, 0)) - low, 0) / count};
}

const sampleFrame = {left: 70, right: plotWidth - 24, top: 14, bottom: plotHeight - 38};

function framedPlot(label, x, y, axisName, ...marks) {
  const {left, right, bottom} = sampleFrame;
  return svg("svg", {viewBox: `0 0 ${plotWidth} ${plotHeight}`, role: "img", "aria-label": label},
    y.ticks.map(value => level(left, right, y.at(value), compactNumber(value))),
    x.ticks.map(value => svg("text", {x: x.at(value), y: bottom + 18, "text-anchor": "middle"}, compactNumber(value))),
    svg("text", {x: (left + right) / 2, y: plotHeight - 3, "text-anchor": "middle"}, axisName), marks);
}

// The runs of a probability have only the values 0 and 1, so it gets no band.
function meanPlot(name, networks, axis, logarithmic) {
  const all = networks.map((network, i) =>
    ({...network.measures[name], ...axis.places[i], label: [network.graph.label, network.setting].filter(Boolean).join(", "), partial: network.unfinished > 0}))
    .filter(point => !point.left_out).sort((a, b) => a.x - b.x);
  const isProbability = all.some(point => point.probability);
  const title = isProbability ? `probability ${name}` : `mean ${name}`;
  const points = all.filter(point => point.mean !== null);
  const missing = all.filter(point => point.mean === null);
  const {left, right, top, bottom} = sampleFrame;
  const x = valueAxis(all.map(point => point.x), logarithmic, left, right);
  const y = valueAxis(points.flatMap(point => [...isProbability ? [] : [point.quantiles[5], point.quantiles[95]], point.low ?? point.mean, point.high ?? point.mean, point.mean]), logarithmic && !isProbability, bottom,
    missing.length ? top + 30 : top);
  const kinds = [...new Set(axis.places.map(place => place.curve))];
  const shownKinds = kinds.filter(kind => all.some(point => point.curve === kind));
  const colour = kind => curveColour(kinds.indexOf(kind), kinds.length);
  const curves = shownKinds.map(kind => {
    const own = points.filter(point => point.curve === kind);
    const along = value => own.map(point => `${x.at(point.x)},${y.at(value(point))}`);
    const isCurve = own.length > 1 && new Set(own.map(point => point.x)).size === own.length;
    return svg("g", {style: `color: ${colour(kind)}`},
      isCurve && [
        !isProbability && svg("polygon", {class: "band", points: [...along(point => point.quantiles[95]), ...along(point => point.quantiles[5]).reverse()].join(" ")}),
        svg("polyline", {class: "series", points: along(point => point.mean).join(" ")})],
      own.map(point => [
        point.low !== null && svg("path", {class: "series", d: `M${x.at(point.x) - 5},${y.at(point.low)}h10m-5,0V${y.at(point.high)}m-5,0h10`}),
        svg("circle", {class: point.partial ? "hollow" : "", cx: x.at(point.x), cy: y.at(point.mean), r: 3.5},
          svg("title", {}, `${point.label}: ${shortNumber(point.mean)}`))]),
      missing.filter(point => point.curve === kind).map(point =>
        pointMark({x: x.at(point.x), y: top, value: null, text: "unknown", tip: `${point.label}: no run ${point.partial ? "finished" : "has a value"}`})));
  });
  return html("div", {class: "plot"}, html("h5", {}, title), framedPlot(`${title} against ${axis.name}`, x, y, axis.name,
    missing.length > 0 && level(left, right, top, valueless.unknown.label, "dashed"), curves),
    html("div", {class: "legend"}, shownKinds.map(kind => html("span", {}, html("i", {style: `background: ${colour(kind)}`}), kind))),
    points.some(point => point.partial) && html("p", {class: "key"}, "○  Some runs there did not finish."),
    missing.length > 0 && html("p", {class: "key"}, "?  No run there gave a value."));
}

function histogramPlot(name, {min, max, mean, histogram}) {
  if (mean === null) return html("p", {class: "key"}, `No run gave a value, so ${name} has no distribution.`);
  const {left, right, top, bottom} = sampleFrame;
  const span = max - min + 1;
  const spacing = tickSpacing(span, true);
  const first = Math.ceil(min / spacing) * spacing;
  const x = {ticks: Array.from({length: Math.ceil((min + span - first) / spacing)}, (_, i) => first + i * spacing),
    at: value => left + (right - left) * (value - min + 0.5) / span};
  const y = valueAxis([...histogram.counts, 5], false, bottom, top);
  const bar = (low, high, count, tone) => ({label: low === high ? String(low) : `${low}..${high}`, count, tone,
    box: {x: x.at(low - 0.5) + 0.5, width: Math.max(x.at(high + 0.5) - x.at(low - 0.5) - 1, 2), y: y.at(count), height: bottom - y.at(count)}});
  // The greatest value leaves the last bin, and has a bar of its own.
  const bars = histogram.counts.flatMap((count, i) => {
    const [low, high] = [min + i * histogram.width, min + (i + 1) * histogram.width - 1];
    if (high < max) return bar(low, high, count);
    return [...low < max ? [bar(low, max - 1, count - histogram.at_max)] : [], bar(max, max, histogram.at_max, "worst")];
  });
  return html("div", {}, html("h5", {}, `runs by their ${name}`), countedBars(bars, name, "run", slots =>
    framedPlot(`runs by their ${name}`, x, y, name, slots,
      svg("path", {class: "mean dashed", d: `M${x.at(mean)},${top}V${bottom}`}, svg("title", {}, `mean ${shortNumber(mean)}`)))));
}

// Buttons of which one is pressed, above what `draw` gives for it.
function switchedPlots(names, first, draw) {
  const plots = html("div", {class: "plots sampled"});
  const choose = chosen => {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === chosen));
    fill(plots, draw(chosen));
  };
  const buttons = names.map((name, i) => html("button", {onclick: () => choose(i)}, name));
  choose(first);
  return [names.length > 1 && html("div", {class: "filters"}, buttons), plots];
}

class SampleView {
  constructor({title, outcome, facts, cautions, measures, tables, axes, networks}) {
    const isWide = ({places}) => places[0].x > 0 && places.at(-1).x >= 50 * places[0].x;
    const measuresOf = some => measures.filter(name => some.some(network => !network.measures[name].left_out));
    const spread = networks.slice(-40);
    this.element = html("div", {},
      banner(title, outcome, facts),
      cautions.length > 0 && sheet("Warnings", cautions.map(caution => html("p", {class: "warning"}, prose(caution)))),
      axes.map(axis => sheet(`Means against ${axis.name}`,
        switchedPlots(["linear", "logarithmic"], Number(isWide(axis)), scale => measuresOf(networks).map(name => meanPlot(name, networks, axis, scale === 1))),
        html("small", {}, "A bar is the 95% confidence interval of the mean. The band goes from the 5th to the 95th percentile of the runs."))),
      tables.length > 0 && sheet("Figures", tables.map(rows => html("div", {class: "figures"}, titledTable(rows)))),
      spread.length > 0 && sheet("Distribution",
        switchedPlots(spread.map(({graph, setting}) => [graph.label, setting].filter(Boolean).join(", ")),
          Math.max(spread.findLastIndex(network => network.unfinished < network.runs), 0),
          i => measuresOf([spread[i]]).map(name => histogramPlot(name, spread[i].measures[name]))),
        html("small", {}, "The dashed line is the mean.")));
  }
}
