// The HTML pages, opened from files in Chromium and used with keys and the mouse.
#include "tests/tools/browser.h"
#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Page : public Shell {
 protected:
  void show(const std::string& command, int status = 0) {
    output(command + " --html page.html", status);
    browser.open(path("page.html"));
  }

  void expect_true(const std::string& condition) {
    EXPECT_EQ(browser.ask(condition), "true") << condition;
  }

  Browser browser{path("profile")};
};

TEST_F(Page, PlaysATraceWhoseNamesLookLikeMarkup) {
  write("odd.csv", "</script><b>,\"a\"\"\\\"\n\"a\"\"\\\",$_&%\n");
  show("settle simulate matching --graph odd.csv --start mate=none --script '0; 1'");
  EXPECT_EQ(browser.texts(".card .title"), "</script><b>|a\"\\|$_&%");
  EXPECT_EQ(browser.texts("h3, .moving .tag, .enabled .tag"), "Propose|Propose|Propose|State 0");
  browser.press("ArrowRight");
  EXPECT_EQ(browser.texts(".moving .tag, .changed.value, .mark"), "a\"\\|Accept|in round 1");
  EXPECT_THAT(browser.texts(".action pre"), HasSubstr("action Accept:"));
  browser.press("End");
  EXPECT_EQ(browser.texts("h3, .mark"), "State 2|end of round 1");

  // Space plays after a click, and presses a button that the Tab key has reached.
  browser.click("[title^=Back]");
  browser.press(" ");
  EXPECT_EQ(browser.texts("[title^=Play]"), "pause");
  browser.press(" ");
  EXPECT_EQ(browser.texts("[title^=Play]"), "play");
  browser.press("End");
  browser.ask("all('[title^=First]')[0].focus()");
  browser.press("Tab");
  browser.press(" ");
  EXPECT_EQ(browser.texts("[title^=Play], h3"), "play|State 1");
}

TEST_F(Page, ShowsTheSecondFaceOfAByzantineProcessAlone) {
  show("settle check $SOURCE/tests/traps/models/flip_majority.stab --graph complete:3", 1);
  expect_true(
      "all('.card').map(card => [...card.querySelectorAll('text')].filter(label => "
      "label.textContent.startsWith('x for') && label.style.visibility != 'hidden').length)"
      ".join() == '1,0,0'");
  EXPECT_EQ(browser.texts(".faulty .title"), "0");
}

TEST_F(Page, PlotsTheMeansOfASample) {
  show("settle sample matching --graphs ring:4,8,12,path:4,8 --runs 30 --measure moves");
  EXPECT_EQ(browser.texts("h2"), "Means against n|Figures|Distribution");
  EXPECT_EQ(browser.texts(".legend span"), "path|ring");
  expect_true("all('.plot circle').length == 5 && all('.band').length == 2");
  expect_true(
      "all('.bar').reduce((runs, bar) => runs + parseInt(bar.textContent.split(': ')[1]), 0) == "
      "30");
  browser.click(".filters button:nth-child(2)");
  expect_true("!document.body.innerHTML.split('<script')[0].includes('NaN')");
}

TEST_F(Page, PlotsASampleAgainstWhateverVaries) {
  show(
      "settle sample dijkstra --graphs ring:4,5 -p K=5..7 --runs 9 --measure 'min root.x - 9' "
      "--measure 'probability of root.x == 0 within 0 steps'");
  EXPECT_EQ(browser.texts("h2"), "Means against n|Means against K|Figures|Distribution");
  EXPECT_THAT(browser.texts(".legend span"),
              testing::EndsWith("ring, K = 7|ring:4|ring:5|ring:4|ring:5"));
  expect_true("!document.body.innerHTML.split('<script')[0].includes('NaN')");
  show("settle sample bfs --graphs gnp:9+p=0.5,gnp:9+p=0.75 --runs 9 --measure moves");
  EXPECT_EQ(browser.texts("h2"), "Means against p|Figures|Distribution");
  EXPECT_EQ(browser.texts(".legend span"), "gnp:9");
}

TEST_F(Page, AMeasureThatIsLeftOutHasNoPlot) {
  show("settle sample population_leader --graphs complete:200,300 --runs 3");
  EXPECT_THAT(browser.texts("h5"), HasSubstr("mean steps"));
  EXPECT_THAT(browser.texts("h5"), testing::Not(HasSubstr("rounds")));
  show("settle sample population_leader --graphs complete:5,300 --runs 3");
  EXPECT_THAT(browser.texts("h5"), HasSubstr("mean rounds"));
  expect_true("all('.plot circle').length == 5 && all('.missing').length == 0");
}

TEST_F(Page, PlotsAHistogram) {
  show("settle check herman --graph ring:3 --histogram steps --list 'not legitimate'");
  EXPECT_EQ(browser.texts(".bar title"), "steps 0: 6 starts|steps unbounded: 2 starts");
  EXPECT_EQ(browser.texts(".results td"), "0 0 0|1 1 1");
}

TEST_F(Page, FollowsTheAddressAndNamesWhatTheCoinsGave) {
  write("spin.stab", R"(protocol spin daemon synchronous var x: 0..2
      action Toss: p == root and p.x < 2 -> p.x := random 0..1
      property λ': eventually terminal
      property trap: almost surely eventually terminal
      measure trap: steps until terminal)");
  show("settle check spin.stab --graph path:2 --measure trap", 1);
  EXPECT_EQ(browser.texts(".status .mark"), "the loop starts");
  browser.press("End");
  browser.press("ArrowRight");
  EXPECT_EQ(browser.texts("h3"), "State 1");

  browser.press("ArrowDown");
  browser.wait_until("location.hash === '#trap'");
  browser.press("End");
  EXPECT_EQ(browser.texts("h3, .choice button"), "Place 1|0.x = 0 place 0|0.x = 1 place 1");
  browser.click(".choice button");
  EXPECT_EQ(browser.texts("h3"), "Place 0");

  const auto expect_answer = [&](const std::string& title) {
    browser.wait_until("all('h2')[0].textContent.startsWith(\"" + title + "\")");
  };
  browser.click("nav button:nth-child(3)");
  expect_answer("trap: unbounded");
  EXPECT_EQ(browser.ask("location.hash"), "#measure-trap");
  browser.ask("location.hash = \"λ'\"");
  expect_answer("λ' fails");
  browser.ask("history.back()");
  expect_answer("trap: unbounded");
}

TEST_F(Page, KeepsALargeNetworkAndALongTraceReadable) {
  write("turn.stab", R"(protocol turn daemon synchronous var parent: neighbor
      action Turn: true -> p.parent := any N(p))");
  show("settle simulate turn.stab --graph grid:6x6 --steps 110");
  const std::string controls_in_sight =
      "all('.controls button').map(box).every(b => b.top >= 0 && b.bottom <= innerHeight)";
  expect_true(
      "all('.card text').every(text => text.getScreenCTM().a * "
      "parseFloat(getComputedStyle(text).fontSize) >= 11)");
  EXPECT_EQ(browser.ask("all('.arrows path').length"), "36");
  expect_true(
      "all('.arrows path').map(box).every(a => all('.tag').map(box).every(b => "
      "a.top >= b.bottom || a.bottom <= b.top || a.left >= b.right || a.right <= b.left))");
  expect_true(controls_in_sight);
  EXPECT_EQ(browser.texts(".timeline .round"), "20|40|60|80|100|110");
  browser.click(".timeline");
  EXPECT_EQ(browser.texts("h3"), "State 55");

  browser.click("[aria-label='process 7']");
  EXPECT_EQ(browser.texts(".selection h5, .selection b"), "Process 7|7|1|6|8|13");
  browser.press("n");
  EXPECT_EQ(browser.texts("h3"), "State 56");
  browser.press("Escape");
  EXPECT_EQ(browser.texts(".selection"), "");

  browser.press("Z");
  expect_true("all('.zoomed').length === 1");
  expect_true("all('.card').map(box).every(b => b.top >= 0 && b.bottom <= innerHeight)");
  for (int i = 0; i < 4; ++i) browser.press("+");
  expect_true(controls_in_sight);
  browser.press("z");
  expect_true("all('.zoomed').length === 0");
}

TEST_F(Page, MarksARoundThatHasBegun) {
  const std::string command =
      "settle simulate matching --graph path:3 --start mate=none --script 0";
  show(command);
  browser.press("End");
  EXPECT_EQ(browser.texts(".timeline .open, .mark"), "1|round 1 has begun");
  EXPECT_THAT(output(command + " --tikz figure.tex"), HasSubstr("-- round 1 has begun"));
  EXPECT_THAT(read("figure.tex"), HasSubstr("round 1 has begun"));
}

TEST_F(Page, TabulatesAndPlotsASweep) {
  show("settle sweep dijkstra --graphs ring:3..4 -p K=n-2..n+1 --measure steps", 1);
  EXPECT_EQ(browser.texts(".results th"), "n|K = n − 2|K = n − 1|K = n|K = n + 1|3|4");
  EXPECT_EQ(browser.texts(".results .chip"), "fails|fails|holds|holds|fails|fails|holds|holds");
  EXPECT_EQ(browser.texts(".results b"), "0|unbounded|3|3|unbounded|unbounded|13|13");
  EXPECT_EQ(browser.texts(".figure"), "0|3|13");
  EXPECT_EQ(browser.ask("['circle', '.cross', '.endless'].map(s => all('.plot ' + s).length)"),
            "4,1,3");
  expect_true(
      "all('.plot circle').map(box).every((a, i, dots) => "
      "dots.every((b, j) => i === j || Math.hypot(a.x - b.x, a.y - b.y) > a.width))");
  EXPECT_THAT(browser.texts(".key"), HasSubstr("∞  Unbounded"));
  browser.click(".filters button:last-child");
  EXPECT_EQ(browser.texts(".tile:not([hidden]) .chip"), "holds|holds|holds|holds");
}

TEST_F(Page, AHistogramIsReadWithoutAMouse) {
  show("settle check dijkstra --graph ring:5 --histogram steps --worst 2");
  EXPECT_EQ(browser.texts(".counts tr:last-child > *"), "24|5|0.16%");
  browser.tab_to(".slot");
  EXPECT_EQ(browser.texts(".readout"), "steps 0: 85 starts, 2.72% of 3,125");
  browser.press("End");
  browser.press("ArrowLeft");
  EXPECT_EQ(browser.texts(".readout, .counts .chosen th"),
            "steps 23: 20 starts, 0.64% of 3,125|23");
  EXPECT_EQ(browser.texts("h3"), "State 0");  // those keys were not the player's
  browser.press("Tab");
  expect_true("document.activeElement.matches('.counts')");
  EXPECT_THAT(browser.texts(".sheet h2"),
              HasSubstr("steps: the worst starts, 2 of 5 with 24 (3,125 starts in all)"));
}

TEST_F(Page, TheWorstValueHasABarOfItsOwn) {
  write("climb.stab", climb);
  show("settle check climb.stab --graph path:2 -p Top=101 --histogram steps");
  EXPECT_EQ(browser.texts(".counts tr:nth-last-child(-n+2) > :not(:last-child)"), "201|2|202|1");
  EXPECT_EQ(browser.texts(".worst title, .figure"), "steps 202: 1 start|1");

  show("settle sample climb.stab --graph path:2 -p Top=101 --runs 300 --measure steps");
  const std::string longest = browser.texts(".figures td:nth-last-child(2)");
  browser.tab_to(".slot");
  browser.press("End");
  EXPECT_THAT(browser.texts(".readout"), HasSubstr("steps " + longest + ": "));
  EXPECT_THAT(browser.texts(".counts th"), HasSubstr(".."));
  expect_true(
      "all('.counts td:nth-child(2)').reduce((runs, td) => runs + +td.textContent, 0) == 300");
}

TEST_F(Page, AnIdleMeetingHasNoRule) {
  const std::string command =
      "settle simulate population_ranking --graph complete:3 --start rank=0,1,2 --script "
      "'0:Idle(1)'";
  show(command + " --dot idle.dot");
  EXPECT_EQ(browser.texts(".action h5, .action pre, .action > p"),
            "Idle(1)|No rule applies to this pair, so the meeting changes nothing.");
  EXPECT_EQ(browser.texts(".card.moving .title, .card.enabled .title"), "0|1");
  browser.press("End");
  EXPECT_EQ(browser.texts("h4"), "Nothing is enabled");
  EXPECT_EQ(output("grep -c penwidth idle.dot"), "2\n");
  EXPECT_THAT(output(command + " --json"), HasSubstr(R"x({"name":"Idle(1)","role":"program"})x"));
}

TEST_F(Page, AReceiveIsTheReceiversMove) {
  write("pass.stab", R"(protocol pass daemon central var x: 0..1
      channel c: 0..1 capacity 1
      initial: forall q in V: q.x == 0 and (forall r in N(q): q.c[r] == [])
      action Send(q in N(p)): p == root and p.x == 0 -> send 1 on c to q; p.x := 1
      action Take: receive v on c -> p.x := v)");
  show("settle simulate pass.stab --graph path:2 --script '0; 1'");
  EXPECT_EQ(browser.texts(".mover"), "0x: 0 → 1|channelc 0->1: [] → [1]");
  browser.press("ArrowRight");
  EXPECT_EQ(browser.texts(".mover"), "1x: 0 → 1|channelc 0->1: [1] → []");
}

TEST_F(Page, SaysWhyAFaultyProcessRunsNoProgram) {
  write("copy.stab", R"(protocol copy daemon central weak var x: 0..1
      action Copy: p != root and p.x != root.x -> p.x := root.x
      action Spin: p == root -> skip
      property rests: forall q in N(root): eventually always not enabled(q)
      property agrees: eventually (forall q in V: q.x == root.x))");
  const std::string command = "settle check copy.stab --graph path:2 ";
  show(command + "--faults byzantine:1 --initial 'faulty(root)' --property rests", 1);
  EXPECT_THAT(browser.texts(".explanation"),
              AllOf(HasSubstr("process 0 is Byzantine"), Not(HasSubstr("never enabled"))));
  EXPECT_THAT(browser.texts(".legend"), Not(HasSubstr("application")));
  show(command + "--faults crash:1 --initial 'not faulty(root)' --property agrees", 1);
  EXPECT_THAT(browser.texts(".explanation"), HasSubstr("process 1 has crashed"));
}

TEST_F(Page, ATileHasACommandForEachClaimThatFails) {
  write("ids.stab", R"(protocol ids var x: bool
      property low: always id(root) == 0
      property high: always id(root) == 1)");
  const std::string sweep = "settle sweep ids.stab --graphs path:2 --ids all";
  show(sweep, 1);
  EXPECT_EQ(browser.texts(".tile summary"), "high|low");
  for (const std::string claim : {"high", "low"}) {
    browser.tab_to(claim == "high" ? "summary" : "details + details summary");
    browser.press("Enter");
    const std::string command = browser.ask("all('[open] .command').at(-1).textContent");
    EXPECT_THAT(output(command, 1), HasSubstr("== " + claim + " fails"));
    EXPECT_THAT(output(sweep, 1), HasSubstr(command + "\n"));
  }
}

TEST_F(Page, AColumnOfASweepIsWhatWasTyped) {
  write("two.stab",
        "protocol two param K = 1 param L = 1 var x: bool property any_one: always true");
  const auto columns = [&](const std::string& arguments) {
    show("settle sweep two.stab " + arguments);
    return browser.texts(".results [scope=col]");
  };
  EXPECT_EQ(columns("--graphs ring:3..5 -p 'K=n,2*n'"), "n|K = n|K = 2*n");
  EXPECT_EQ(browser.texts(".results td:last-child > small"), "K = 6|K = 8|K = 10");
  EXPECT_EQ(columns("--graphs ring:3..4 -p 'K=4,n,2*n-1..2*n'"),
            "n|K = 4|K = n|K = 2*n − 1|K = 2*n");
  expect_true("all('.results td').every(cell => cell.dataset.verdict === 'holds')");
  EXPECT_EQ(columns("--graphs ring:3..4 -p K=2..n"), "n|K = 2|K = 3|K = 4");
  EXPECT_EQ(columns("--graphs ring:3..4 -p K=n,1 -p L=K,K+1"),
            "n|K = n, L = K|K = n, L = K + 1|K = 1, L = K|K = 1, L = K + 1");
  // Two graphs of one size give these formulas different values.
  EXPECT_EQ(columns("--graphs path:4,star:4 -p K=max_degree,9"), "n|K = 2|K = 3|K = 9");
}

TEST_F(Page, APlotHasEverySizeInTheColourOfItsCurve) {
  write("odd.stab", R"(protocol odd param K = 0 var x: 0..1
      action Up: p.x == 0 -> p.x := if n == 4 then 2 else 1
      property never: always false
      measure time: steps until terminal)");
  show("settle sweep odd.stab --graphs path:2..4 -p K=0,1 --measure time", 2);
  EXPECT_EQ(browser.ask("all('.cross').map(cross => getComputedStyle(cross).stroke)"),
            browser.ask("all('.legend i').flatMap(i => Array(2).fill(i.style.backgroundColor))"));
  EXPECT_EQ(browser.texts(".missing title"), "n = 4, K = 0: unknown|n = 4, K = 1: unknown");

  show("settle sample matching --graphs ring:4,80 --runs 5 --measure moves --max-moves 12", 3);
  EXPECT_EQ(browser.texts(".missing title"), "ring:80: no run finished");
  EXPECT_EQ(browser.texts("[aria-pressed=true]"), "linear|ring:4");
}

TEST_F(Page, ASimulationHasItsSeedAndAnUprightGrid) {
  show("settle simulate matching --graph grid:3x4 --seed 77 --steps 2 --tikz f.tex --dot f.dot");
  EXPECT_THAT(browser.texts("dt, dd"), HasSubstr("|seed|77|"));
  EXPECT_THAT(read("f.tex"), HasSubstr("% seed: 77\n"));
  EXPECT_THAT(read("f.dot"), HasSubstr("// seed: 77\n"));
  expect_true(
      "all('.card .box').map(box).every((b, p, boxes) => "
      "Math.abs(b.x - boxes[p % 4].x) < 2 && Math.abs(b.y - boxes[p - p % 4].y) < 2)");
}

TEST_F(Page, ShowsAProofAsNumberedSteps) {
  write("climb.stab", climb);
  show("settle prove climb.stab --property convergence");
  EXPECT_THAT(browser.texts(".proof p"),
              HasSubstr("Suppose that an execution never reaches legitimate."));
  EXPECT_THAT(browser.texts(".proof ol > li"), HasSubstr("stops changing"));
  EXPECT_EQ(browser.texts("h2 small"), "by theorem");
}

TEST_F(Page, ShowsAProofOnOneNetworkWithItsSuppositionsInside) {
  show("settle replay $SOURCE/tests/released/proofs/lra_on_ring.json");
  EXPECT_EQ(browser.texts("h2 small"), "by the limit");
  EXPECT_THAT(browser.texts(".proof li > ol > li"), HasSubstr("This is a contradiction"));

  write("odd.csv", "</script><b>,x\nx,y\n");
  show("settle prove $SOURCE/tests/released/proofs/stove.stab --graph odd.csv --property blinks");
  EXPECT_THAT(browser.texts(".proof p"), HasSubstr("Case q = </script><b>."));
  expect_true("all('.proof b').length === 0");
}

TEST_F(Page, OffersOnlyTheKeysThatWork) {
  show("settle check dijkstra --graph ring:3 --property closure");
  EXPECT_EQ(browser.texts(".keys span"), "");
  show("settle prove matching --max-degree 2");
  EXPECT_EQ(browser.texts(".keys span"), "↑ ↓ answer");
  show("settle check dijkstra --graph ring:3 --property closure --measure expected-steps,steps");
  EXPECT_EQ(browser.texts("h2 small"), "mean: slowest daemon, longest start");
  EXPECT_EQ(browser.texts(".keys span"), "↑ ↓ answer|Z zoom|+ − size|click a process");
  browser.press("ArrowDown");
  EXPECT_THAT(browser.texts(".keys span"), HasSubstr("← → step|Space play"));

  browser.tab_to(".timeline");
  browser.press("ArrowRight");
  browser.tab_to(".card");
  browser.press(" ");
  EXPECT_EQ(browser.texts("[title^=Play], h3, .selection h5"), "play|State 1|Process 0 (root)");
}

}  // namespace
}  // namespace settle
