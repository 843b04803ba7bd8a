// The view of a sweep: the claims, a table and plots of the worst cases, and a gallery of the graphs.
"use strict";

// A row for each size and a column for each setting, with the verdict and the worst cases.
function resultTable({axis, groups, columns, quantities}) {
  const cell = (group, {title}) => html("td", group ? {"data-verdict": group.verdict} : {}, group && [
    chip(group.verdict), " ",
    html("small", {}, [group.setting !== title && group.setting, group.tally].filter(Boolean).join("; ")),
    quantities.map(({name}, i) => html("div", {}, html("small", {}, name), " ", html("b", {}, group.values[i].text),
      group.values[i].on && html("small", {}, " on ", html("code", {}, group.values[i].on))))]);
  const bySize = columns.map(column => new Map(column.groups.map(g => [groups[g].size, groups[g]])));
  return html("div", {class: "results"}, html("table", {},
    html("tr", {}, [axis, ...columns.map(({title}) => title)].map(title => html("th", {scope: "col"}, title))),
    sizesOf(groups).map(size => html("tr", {}, html("th", {scope: "row"}, size),
      columns.map((column, i) => cell(bySize[i].get(size), column))))));
}

// Each claim that fails has the command for the first instance in which it does.
function tile({label, parameters, drawing, names, verdict, tally, examples}) {
  return html("div", {class: "tile", "data-verdict": verdict},
    bareNetwork(drawing, names), html("b", {}, label.replaceAll(",", ", ")), parameters && html("small", {}, parameters), chip(verdict),
    tally && html("small", {}, tally),
    examples.map(({title, account, command}) => html("details", {}, html("summary", {}, title),
      html("p", {class: "explanation"}, prose(account)), html("code", {class: "command"}, command))));
}

class SweepView {
  constructor(sweep) {
    const tiles = sweep.tiles.map(tile);
    const verdicts = [...new Set(sweep.tiles.map(({verdict}) => verdict))];
    const filters = ["all", ...verdicts].map(wanted => html("button", {
      "aria-pressed": wanted === "all",
      onclick: ({target}) => {
        for (const filter of filters) filter.setAttribute("aria-pressed", filter === target);
        for (const element of tiles) element.hidden = wanted !== "all" && element.dataset.verdict !== wanted;
      },
    }, wanted));
    const plots = sweep.groups.length ? sweep.quantities.map((quantity, i) => plot(quantity, i, sweep)) : [];
    const plotted = sweep.quantities.some(({meaning}) => meaning) ? "Measures" : "Worst case";
    this.element = html("div", {},
      banner(sweep.title, sweep.outcome, sweep.facts),
      sweep.claims.length + sweep.cautions.length > 0 && sheet(sweep.claims.length ? "Claims" : "Warnings", html("table", {}, sweep.claims.map(claim => html("tr", {},
        [claim.name, chip(claim.verdict), claim.tally, claim.smallest && ["first on ", html("code", {}, claim.smallest), claim.setting && ` with ${claim.setting}`]]
          .map(cell => html("td", {}, cell))))),
        sweep.cautions.map(caution => html("p", {class: "warning"}, prose(caution)))),
      sweep.groups.length > 0 && sheet(`Results by ${sweep.axis}`, resultTable(sweep)),
      plots.length > 0 && sheet(`${plotted} against ${sweep.axis}`, html("div", {class: "plots"}, plots)),
      sheet("Graphs", verdicts.length > 1 && html("div", {class: "filters"}, filters),
        html("div", {class: "gallery"}, tiles),
        sweep.omitted > 0 && html("small", {}, `${sweep.omitted} more are not drawn.`)));
  }
}
