// `settle check`, `replay`, `list` and `show`, end to end.
#include <functional>
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// It takes minutes, in little memory.
constexpr const char* endless =
    "settle check dijkstra3 --graph ring:15 --serialization off --symmetry off --tables off "
    "--threads 1 --measure rounds";

using Check = Shell;

TEST_F(Check, JsonHasTheCountsVerdictsAndMeasures) {
  const json report = json::parse(output(std::string(livelock) + " --measure steps --json", 1));
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["protocol"], "dijkstra");
  EXPECT_EQ(report["configurations"], 16);
  EXPECT_EQ(report["legitimate"], 8);
  EXPECT_EQ(report["measures"], json({{"steps", "unbounded"}}));
  EXPECT_EQ(report["properties"][0], json({{"name", "closure"}, {"verdict", "holds"}}));
  const json& trace = report["properties"][1]["trace"];
  EXPECT_EQ(trace["states"].size(), trace["steps"].size() + 1);
  EXPECT_EQ(trace["states"].back(), trace["states"][trace["loop"].get<std::size_t>()]);
  EXPECT_EQ(trace["states"][0]["globals"], json::object());
}

TEST_F(Check, JsonIsTheSameWithAnyNumberOfThreads) {
  const std::string command = "settle check lra_mutex --graph star:3 --fairness unfair --json";
  EXPECT_EQ(output(command + " --threads 1", 1), output(command + " --threads 3", 1));
}

TEST_F(Check, TextSaysWhatWasCoveredAndShowsTheLoop) {
  EXPECT_THAT(output(livelock, 1),
              AllOf(HasSubstr("dijkstra on ring:4"), HasSubstr("K = 2"),
                    HasSubstr("central, unfair, no bound"), HasSubstr("16 configurations, 8 legit"),
                    ContainsRegex("convergence +fails"), HasSubstr("the loop starts here"),
                    ContainsRegex("Copy +x: [01] -> [01]"), Not(HasSubstr("\x1b"))));
}

TEST_F(Check, ALongWorstCaseIsAbridgedUnlessAskedFor) {
  write("climb.stab", climb);
  const std::string command = "settle check climb.stab --graph path:2 -p Top=20 --measure rounds";
  EXPECT_THAT(output(command + ",steps"), HasSubstr("steps 7 to 34 are left out"));
  EXPECT_THAT(output(command + " --full"),
              AllOf(HasSubstr("end of round 20"), Not(HasSubstr("left out"))));
}

TEST_F(Check, ABoundIsShownBesideTheWorstCase) {
  const std::string command =
      "settle check dijkstra --graph ring:4 --eval 'eventually legitimate within n + 1 steps'";
  EXPECT_THAT(output(command, 1), AllOf(HasSubstr("worst case in steps: 13; claimed at most 5"),
                                        HasSubstr("The property fails: eval.")));
  EXPECT_EQ(json::parse(output(command + " --json", 1))["properties"][0]["within"], 5);
}

TEST_F(Check, ARangeOfEnumConstantsIsASet) {
  write("e.stab",
        "protocol e enum Phase { A, B, C, D } var s: B..D\n"
        "property p: always root.s in B..C and C..B == {}");
  const json report = json::parse(output("settle check e.stab --graph path:2 --json", 1));
  EXPECT_EQ(report["configurations"], 9);
  EXPECT_EQ(report["properties"][0]["count"], 3);
}

TEST_F(Check, AnArrayOverProcessesIsWrittenByIndex) {
  write("a.stab",
        "protocol a global var g[process]: 0..2 initial: forall q in V: g[q] == index(q)\n"
        "property p: always false");
  const std::string text = output("settle check a.stab --graph path:3 --ids 2,0,1 --json", 1);
  EXPECT_EQ(json::parse(text)["properties"][0]["trace"]["states"][0]["globals"]["g"],
            json({0, 1, 2}));
  write("a.json", text);
  EXPECT_THAT(output("settle replay a.json"), HasSubstr("Confirmed 1 trace"));
}

TEST_F(Check, AWitnessThatOneCaseLacksSaysSo) {
  EXPECT_THAT(
      output("settle check dijkstra --graph ring:3 --eval 'forall q in V: witness q == root'", 1),
      HasSubstr("for some case of its `forall`, no configuration has it"));
}

TEST_F(Check, AQueryCountsOnlyWhenItIsNamed) {
  write("q.stab", std::string(climb) + "query flat: always forall q in V: q.x == 0\n");
  EXPECT_THAT(output("settle check q.stab --graph path:2"),
              HasSubstr("broken in 8 configurations"));
  EXPECT_THAT(output("settle check q.stab --graph path:2 --property flat", 1),
              Not(HasSubstr("closure")));
}

TEST_F(Check, InitialAndEvalAmendTheProtocol) {
  write("c.stab", std::string(climb) + "initial: root.x >= 1\n");
  const json report = json::parse(output(
      "settle check c.stab --graph path:2 --initial 'V[1].x >= 1' --eval 'witness root.x == 2' "
      "--eval 'always root.x == 1' --json",
      1));
  EXPECT_EQ(report["configurations"], 4);
  ASSERT_EQ(report["properties"].size(), 2);
  EXPECT_EQ(report["properties"][0]["count"], 2);
  EXPECT_EQ(report["properties"][1]["verdict"], "fails");
}

TEST_F(Check, ImportsAreFoundBesideTheFileAndReplayNeedsNoFile) {
  write("a/main.stab", std::string(climb) + "import \"lib/one.stab\"\nimport two\n");
  write("a/lib/one.stab", "module one\nimport \"../two.stab\"\nproperty low: always Low\n");
  write("a/two.stab", "module two\nneeds x\ndef Low = root.x == 0\n");
  output("settle check a/main.stab --graph path:2 --json >t.json", 1);
  EXPECT_THAT(output("rm -r a; settle replay t.json"), HasSubstr("Confirmed 1 trace."));
}

TEST_F(Check, TwoFilesWithOneTextAreOneModuleOnlyIfTheirImportsAre) {
  for (const std::string folder : {"a/", "b/"}) {
    write(folder + "layer.stab", "module layer\nimport part\n");
    write(folder + "part.stab", "module part\nvar x: bool\n");
  }
  write("m.stab",
        "protocol m\nimport \"a/layer.stab\"\nimport \"b/layer.stab\"\nproperty c: closed root.x");
  output("settle check m.stab --graph path:2");
  write("b/part.stab", "module part\naction Drop: p.x -> p.x := false\n");
  output("settle check m.stab --graph path:2", 1);
}

TEST_F(Check, ACrossoverRanksAmongOtherActionsAsItsStrongLayerDoes) {
  write("weak.stab",
        "module weak\nvar x: bool\naction (1) Ride: true -> skip\naction (2) Late: true -> skip");
  write("strong.stab", "module strong\nimport weak\naction (5) Carry: true -> skip");
  write("m.stab", R"(protocol m
import strong
compose crossover weak, strong
action (2) Before: p.x -> skip
action (5) Beside: true -> skip
property ranks: forall q in V: always enabled(q, Before) == q.x and not enabled(q, Late)
    and enabled(q, Ride) != q.x and enabled(q, Beside) != q.x)");
  output("settle check m.stab --graph path:2");
  output(
      "sed -i 's/(5) Carry/Carry/' strong.stab; sed -i 's/(2) Before/(1) Before/' m.stab;"
      "settle check m.stab --graph path:2 --eval 'witness enabled(root, Before) and enabled(root, "
      "Ride)'");
}

TEST_F(Check, LimitsGiveUnknown) {
  for (const std::string& command :
       {std::string(endless) + " --timeout 0.001",
        std::string("settle check dijkstra --graph ring:9 --symmetry off --memory 1M")}) {
    const json report = json::parse(output(command + " --json", 3));
    EXPECT_EQ(report["properties"][1]["verdict"], "unknown");
    EXPECT_TRUE(report["stopped"].is_object());
  }
}

TEST_F(Check, AnInterruptGivesThePartialReport) {
  // The signal waits until the program has used a fifth of a second, however busy the machine is.
  EXPECT_THAT(output(std::string(endless) +
                         " & while (($(cut -d' ' -f14 /proc/$!/stat) < 20)); do sleep 0.05; done; "
                         "kill -INT $!; wait $!",
                     130),
              AllOf(ContainsRegex("rounds +unknown"), HasSubstr("Stopped: interrupted")));
}

TEST_F(Check, ColourAndProgressAppearOnATerminal) {
  const std::string terminal = "TERM=xterm script -qec '";
  EXPECT_THAT(output("NO_COLOR= " + terminal + livelock + "' /dev/null", 1),
              HasSubstr("\x1b[1;31mfails"));
  EXPECT_THAT(output("NO_COLOR=1 " + terminal + livelock + "' /dev/null", 1),
              Not(HasSubstr("\x1b")));
  output(terminal + "echo $$ >pid; exec " + endless +
             R"(' /dev/null >screen & until grep -q '\[K' screen; do kill -0 $! || exit; )"
             "sleep 0.05; done; kill -INT $(<pid); wait $!",
         130);
  EXPECT_THAT(read("screen"), HasSubstr("\x1b[K"));
}

TEST_F(Check, ShownProtocolsRunAsFiles) {
  EXPECT_THAT(output("settle list"), ContainsRegex("dijkstra +Dijkstra's"));
  EXPECT_THAT(output("settle show bfs >b.stab && settle check b.stab --graph star:3"),
              HasSubstr("All 3 properties hold."));
}

TEST_F(Check, HelpManpageAndCompletionKnowTheFlags) {
  EXPECT_THAT(output("settle check --help"),
              AllOf(HasSubstr("--fairness"), HasSubstr("Examples:")));
  EXPECT_THAT(output("settle manpage"), HasSubstr(R"(\-\-journal FILE)"));
  const auto complete = [&](const std::string& words) {
    return output("source <(settle completion bash); COMP_WORDS=(settle " + words +
                  "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _settle; echo ${COMPREPLY[*]}");
  };
  EXPECT_EQ(complete("sw"), "sweep\n");
  EXPECT_EQ(complete("check herma"), "herman\n");
  EXPECT_EQ(complete("check x --fai"), "--fairness --fairness-by\n");
  write("hermit.stab", climb);
  for (const char* command :
       {"sweep", "prove", "hunt", "simulate", "sample", "explore", "lint", "show"})
    EXPECT_EQ(complete(command + std::string(" herm")), "herman hermit.stab\n") << command;
  EXPECT_EQ(complete("help exp"), "explore\n");
  EXPECT_EQ(complete("sweep x --ids a"), "all\n");
  EXPECT_EQ(complete("check x --ids a"), "\n");
  EXPECT_EQ(complete("check x --daemon l"), "locally-central\n");
}

TEST_F(Check, ABadStepShowsNoApplicationThatItDoesNotNeed) {
  write("e.stab", R"(protocol e var x: bool
      environment Flip: true -> p.x := not p.x
      legitimate: forall q in V: q.x)");
  for (const std::string store : {"indexed", "hashed"}) {
    const std::string check = "settle check e.stab --graph ring:5 --property closure --store ";
    EXPECT_EQ(output(check + store + " | grep -c Flip"), "1\n") << store;
  }
}

TEST_F(Check, VimHighlightsAProtocol) {
  write("c.stab", climb);
  output(
      R"(vim -es -N -u NONE -i NONE --cmd "set rtp+=$SOURCE/tools/editors/vim" --cmd 'syntax on' )"
      R"(-c 'call writefile([synIDattr(synID(5, 1, 1), "name")], "group")' -c q c.stab)");
  EXPECT_EQ(read("group"), "stabDeclaration\n");
}

using Errors = Shell;

TEST_F(Errors, BadCommandLinesNameTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"--daemon centrl", "did you mean 'central'?"},
      {"--deamon central", "did you mean '--daemon'?"},
      {"--property convergance", "did you mean 'convergence'?"},
      {"--measure step", "did you mean 'steps'?"},
      {"-p k=3", "did you mean 'K'?"},
      {"-p K", "expected NAME=VALUE"},
      {"--threads -1", "--threads: expected a whole number from 1 to 1024"},
      {"--threads 2x", "--threads: expected"},
      {"--bound 0", "--bound: expected"},
      {"--timeout nan", "--timeout: expected"},
      {"--seed -1", "--seed: expected"},
      {"--memory lots", "--memory: expected"},
      {"--ids 0,1", "ids"},
      {"--root 7", "7"},
      {"--eval 'always nobody'", "--eval:1:8: error"},
      {"--json=no", "json"},
      {"extra", "unexpected argument 'extra'"},
      {"--root", "--root"}};
  for (const auto& [arguments, message] : cases) {
    expect_refusal(std::string("settle check dijkstra --graph ring:3 --json ") + arguments,
                   message);
  }
  expect_refusal("settle chek", "did you mean 'check'?");
  expect_refusal("settle check dijkstra", "--graph is required");
  expect_refusal("settle check dijkstr --graph ring:3", "did you mean 'dijkstra'?");
  expect_refusal("settle check dijkstra --graph star:4", "ring");
  expect_refusal("settle show dijkstr", "did you mean 'dijkstra'?");
}

TEST_F(Errors, AFaultInTheModelGetsNoVerdict) {
  write("m.stab", "protocol m\nvar x: 0..1\naction Up: true -> p.x := p.x + 1\nlegitimate: true\n");
  expect_refusal("settle check m.stab --graph path:2 --json", "m.stab:3:");
}

TEST_F(Errors, AFailedWriteIsAnError) {
  expect_refusal("settle check bfs --graph path:2 >/dev/full", "cannot write to standard output");
}

}  // namespace
}  // namespace settle
