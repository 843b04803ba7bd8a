// The pieces that every view is built from. Text only ever enters the page as text nodes.
"use strict";

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

// Children may be nested in arrays. Null, false and "" are left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function chip(answer) {
  const tone = ["holds", "fails", "unknown", "error"].includes(answer) ? answer : "amount";
  return html("span", {class: `chip ${tone}`}, answer);
}

// Backquotes mark code.
function prose(text) {
  return text.split("`").map((piece, i) => (i % 2 ? html("code", {}, piece) : piece));
}

function excerpt(source) {
  return source && html("div", {class: "excerpt"},
    html("span", {class: "place"}, source.place),
    html("pre", {}, source.text.split(/(->)/).map((piece, i) => (i % 2 ? html("span", {class: "unbroken"}, piece) : piece))));
}

function banner(title, outcome, facts) {
  document.title = `${title} - settle`;
  return html("header", {},
    html("h1", {}, title),
    html("p", {class: "outcome"}, outcome.trim()),
    html("dl", {}, facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)))));
}

function sheet(title, ...children) {
  return html("section", {class: "sheet"}, html("h2", {}, title), children);
}

// The first row has the titles. `content` gives what a cell shows.
function titledTable([titles, ...rows], content = cell => cell) {
  return html("table", {}, html("tr", {}, titles.map(title => html("th", {scope: "col"}, title))),
    rows.map(row => html("tr", {}, row.map(cell => html("td", {}, content(cell))))));
}

function canvas(drawing, margin, label, ...children) {
  const [width, height] = drawing.size.map(side => side + 2 * margin);
  const links = drawing.links.map(([p, q]) => `M${drawing.centers[p]}L${drawing.centers[q]}`);
  return svg("svg", {viewBox: `${-margin} ${-margin} ${width} ${height}`, width, height, role: "img", "aria-label": label},
    svg("path", {class: "links", d: links.join("")}), children);
}

// A network with round nodes and no state.
function bareNetwork(drawing, names) {
  return canvas(drawing, 6, "the network", drawing.centers.map(([x, y], p) =>
    svg("g", {class: "dot", transform: `translate(${x},${y})`},
      svg("circle", {r: drawing.node[0] / 2}), svg("text", {}, names[p]))));
}

// A round number of which at most five reach `top`.
function tickSpacing(top, whole) {
  const power = 10 ** Math.floor(Math.log10(top / 5));
  return Math.max([1, 2, 5, 10].find(factor => 5 * factor * power >= top) * power, whole ? 1 : 0);
}
