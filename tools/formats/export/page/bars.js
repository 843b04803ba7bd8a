// A histogram whose counts can be read without a mouse: in a table, and bar by bar with the keys.
"use strict";

function grouped(count) {
  return count.toLocaleString("en");
}

// Each bar has the `label` of its values, a `count`, a `box` with the attributes of its rectangle,
// and perhaps a `tone`. `name` is what is measured, and `unit` is what is counted, such as "start".
// `draw` puts the rectangles in a picture.
function countedBars(bars, name, unit, draw) {
  const total = bars.reduce((sum, bar) => sum + bar.count, 0);
  const share = ({count}) => `${Number((100 * count / total).toPrecision(3))}%`;
  const texts = bars.map(({label, count}) => `${name} ${label}: ${grouped(count)} ${unit}${count === 1 ? "" : "s"}`);
  const readout = html("p", {class: "key readout"}, `${grouped(total)} ${unit}s in all. Tab to the bars, and ← → read each.`);
  const rows = bars.map(bar => html("tr", {},
    html("th", {scope: "row"}, bar.label), html("td", {}, grouped(bar.count)), html("td", {}, share(bar))));
  const table = html("div", {class: "counts", tabindex: 0, role: "group", "aria-label": `the ${unit}s by ${name}`},
    html("table", {}, html("tr", {}, [name, `${unit}s`, "share"].map(title => html("th", {scope: "col"}, title))), rows));

  // One bar at a time is a stop of the Tab key.
  const choose = chosen => {
    fill(readout, `${texts[chosen]}, ${share(bars[chosen])} of ${grouped(total)}`);
    slots.forEach((slot, i) => slot.setAttribute("tabindex", i === chosen ? 0 : -1));
    for (const elements of [slots, rows]) elements.forEach((element, i) => element.classList.toggle("chosen", i === chosen));
    table.scrollTop += rows[chosen].getBoundingClientRect().top - table.getBoundingClientRect().top - table.clientHeight / 2;
  };
  const press = (event, i) => {
    const next = {ArrowLeft: i - 1, ArrowRight: i + 1, Home: 0, End: bars.length - 1}[event.key];
    if (next === undefined || event.ctrlKey || event.altKey || event.metaKey) return;
    slots[next]?.focus();
    event.preventDefault();
  };
  const slots = bars.map(({box, tone}, i) => {
    const slot = svg("g", {class: "slot", tabindex: i ? -1 : 0, role: "img", "aria-label": texts[i],
      onkeydown: event => press(event, i), onpointerenter: () => choose(i)},
      svg("rect", {...box, class: "reach", y: 0, height: box.y + box.height}),
      svg("rect", {...box, class: `bar ${tone ?? ""}`}, svg("title", {}, texts[i])));
    slot.addEventListener("focus", () => choose(i));
    return slot;
  });
  const picture = draw(slots);
  picture.setAttribute("role", "group");
  return html("div", {class: "histogram"}, html("div", {class: "plot"}, picture, readout), table);
}
