// Shows the data of the page, and passes key presses to the view.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const view = data.sample ? new SampleView(data.sample) : data.sweep ? new SweepView(data.sweep) : new ReportView(data.run);
fill(document.getElementById("page"), view.element);
view.open?.();

// Only the Tab key gives a control the focus, so Space plays after a click on any of them.
document.addEventListener("click", event => {
  if (event.detail > 0) document.activeElement?.blur();
});

document.addEventListener("keydown", event => {
  const pressesControl = event.key === " " && event.target.matches?.("button, summary, [role=button]");
  const isInSheet = event.target.closest?.(".sheet, .certificate");  // where the keys scroll, or read a plot
  if (event.ctrlKey || event.altKey || event.metaKey || pressesControl || isInSheet) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (view.press?.(key)) event.preventDefault();
});
