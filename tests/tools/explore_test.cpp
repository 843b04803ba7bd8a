#include <fmt/core.h>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Explore : public Shell {
 protected:
  // Both outputs, from the first command on.
  std::string session(const std::string& arguments, const std::string& lines,
                      int status = 0) const {
    write("lines", lines);
    const std::string all = output("settle explore " + arguments + " <lines 2>&1", status);
    return all.substr(std::min(all.find("> "), all.size()));
  }
};

const std::string four_tokens = "dijkstra --graph ring:4 --start x=0,2,1,0";

TEST_F(Explore, SaysWhyThroughDefinitionsQuantifiersAndPriorities) {
  write("w.stab", R"(protocol w var x: 0..3
    def Low(q) = q.x < 2
    action (1) A: p.x not in {0, 1} and forall q in N(p): Low(q)  # a comment
        or q == root -> p.x := any 0..1
    action (2) B: p.x > 0 implies not exists q in N(p): q.x > p.x -> skip)");
  EXPECT_EQ(session("w.stab --graph path:3 --start x=0,2,3", "why 1"), R"(> why 1
  A is not enabled
    forall q in N(p): Low(q) or q == root is false
      for q = 2:
        Low(q) is false
          q.x < 2 is false, with q.x = 3
        q == root is false, with q = 2, root = 0
  B is not enabled
    p.x > 0 is true, with p.x = 2
    exists q in N(p): q.x > p.x is true
      for q = 2:
        q.x > p.x is true, with q.x = 3, p.x = 2
)");
  EXPECT_THAT(session("w.stab --graph path:3 --start x=0,2,1", "why 1\nwhy 0:A"),
              AllOf(HasSubstr("A is enabled, and gives x = 0 or x = 1"),
                    HasSubstr("B is not enabled, since A comes first"),
                    HasSubstr("p.x not in {0, 1} is false, with p.x = 0\n")));
  EXPECT_THAT(session(four_tokens, "why legitimate"), HasSubstr("= 4 for {0, 1, 2, 3}"));
}

TEST_F(Explore, MovesUndoesSetsAndWatches) {
  EXPECT_THAT(
      session(four_tokens,
              "watch p.x + 10\r\nwatch moved(root)\r\nmove 1; 0,2\nundo\nset 3.x := 2"),
      AllOf(HasSubstr("After 2 steps (3 moves, end of round 1)"), HasSubstr("moved(root): true"),
            EndsWith("    3        2  12        Copy\n    legitimate: false\n"
                     "    moved(root): no value: no step has been taken\n")));
  EXPECT_THAT(session(four_tokens, "move all\nset x = 0\nundo all\nnext\nprint {q.x for q in V}"),
              EndsWith("    {0, 1, 2}\n"));
  EXPECT_THAT(session(four_tokens, "set V[3].x = 3\nprint V[3].x * 14"), EndsWith("    42\n"));
  EXPECT_THAT(session("matching --graph star:4 --start mate=none", "move 0:Propose(mate=2)"),
              AllOf(HasSubstr("mate: none -> 2"), Not(HasSubstr("drawn"))));
}

TEST_F(Explore, ReadsCommandsHoweverTheyWereSaved) {
  const auto answers = [&](const std::string& lines) {
    write("lines", lines);
    return output("settle explore " + four_tokens + " <lines | grep -v '^> '");
  };
  const std::string clean = answers("watch p.x + 1\nmove 1\nmove 2\nundo 1\n");
  EXPECT_THAT(clean, HasSubstr("After 2 steps"));
  for (const char* lines : {"\uFEFFwatch p.x + 1\r\n\r\nmove 1\r\nmove 2\r\nundo 1\r\n",
                            "# a session\rwatch p.x + 1\rmove 1\rmove 2\rundo 1\rquit\rshow\r",
                            "watch\tp.x\t+\t1\n\t\n\tmove\t1\nmove 2\t\nundo 1",
                            "watch p.x + 1  # a\nmove 1\t# b\n  #c\nmove 2 #\nundo 1 # d\n"}) {
    EXPECT_EQ(answers(lines), clean) << lines;
  }
}

TEST_F(Explore, SavesUnderANameInQuotesOrAtHome) {
  write("lines", "move 1\nsave \"run #2.json\"\nsave ~/a.json\n");
  output("mkdir home && HOME=$PWD/home settle explore " + four_tokens + " <lines");
  EXPECT_THAT(output("settle replay 'run #2.json'"), HasSubstr("Confirmed 1 trace"));
  EXPECT_EQ(read("home/a.json"), read("run #2.json"));
}

TEST_F(Explore, RefusesWhatTheDaemonDoesNotAllowAndGoesOn) {
  const std::pair<const char*, const char*> cases[] = {
      {"move 0,1", "does not take"},
      {"move 1:Wrap", "`Wrap` at process 1 is not enabled"},
      {"move 1(x=3)", "cannot lead to these values"},
      {"move 9", "9"},
      {"move ;", "write"},
      {"why ;", "expected an expression"},
      {"move 3; 2; 3", "the bound of 1 lets process 3 move no more"},
      {"set 0.x = 4", "whose type is 0..3"},
      {"print 1 / 0", "input:1:"},
      {"print }\" property a: always true", "closes nothing"},
      {"until 3", "is not a condition"},
      {"worst step", "did you mean 'steps'?"},
      {"undo", "nothing to undo"},
      {"next", "no step lies ahead"},
      {"mvoe 0", "did you mean 'move'?"},
      {"s", "may be show or set or save"},
      {"save absent/a.json", "absent/a.json"}};
  for (const auto& [line, message] : cases) {
    EXPECT_THAT(session(four_tokens + " --daemon central --bound 1",
                        std::string(line) + "\nprint 6 * 7\nquit\nprint nobody", 2),
                AllOf(HasSubstr(message), EndsWith("42\n> quit\n")));
  }
  expect_refusal("settle explore dijkstra", "needs a PROTOCOL and --graph");
}

TEST_F(Explore, TakesAsLongAsCheckSaysOfTheWorstCase) {
  output("settle check dijkstra --graph ring:5 --measure steps,moves,rounds --json >worst.json");
  for (const auto& [unit, time] :
       {std::pair{"steps", "After 24 steps"}, {"moves", "(29 moves"}, {"rounds", "round 7)"}}) {
    EXPECT_THAT(session(fmt::format("--trace worst.json --property {}", unit),
                        fmt::format("worst {} all", unit)),
                AllOf(HasSubstr(time), EndsWith("legitimate: true\n")));
  }
  EXPECT_THAT(session("--trace worst.json", "worst 4\nundo\nworst"), HasSubstr("steps: 21."));
  EXPECT_THAT(
      session("dijkstra --graph ring:4 -p K=2 --start x=0,1,0,1", "worst convergence 30"),
      AllOf(HasSubstr("convergence fails"), HasSubstr("After 30 steps"), HasSubstr(", as a")));
  write("l.stab", R"(protocol l enum E {A, B} global var g: E var s[neighbor]: set of process
    var t: (list of bool up to 2, E?) action Go: size(p.t[0]) < 2 -> p.t := (p.t[0] + [true], none))");
  EXPECT_THAT(session("l.stab --graph path:2 --start 't=[[],A]'", "worst"), HasSubstr("steps: 4."));
}

TEST_F(Explore, FollowsASavedTraceAlsoInAnotherDraft) {
  output(std::string(livelock) + " --json >loop.json", 1);
  EXPECT_THAT(session("--trace loop.json", "next all\nnext 20"), HasSubstr(", as at the start"));
  write("d.stab", "protocol d import dijkstra override action Wrap: false -> skip");
  EXPECT_THAT(session("d.stab --trace loop.json", "next all", 2),
              HasSubstr("`Wrap` at process 0 is not enabled"));
  EXPECT_THAT(session("--trace loop.json", "save loop.json", 2), HasSubstr("would overwrite"));
  expect_refusal("settle explore --trace loop.json --property closure", "choose from convergence");
}

TEST_F(Explore, SavesWhatReplayConfirms) {
  write("c.stab", std::string(climb) + "initial: forall q in V: q.x == 0");
  session("c.stab --graph path:2",
          "random all\nsave a.json\nsave a.html\nset x = 1\nmove 0\nsave b.json");
  EXPECT_THAT(output("settle replay a.json"),
              AllOf(HasSubstr("Confirmed 1"), Not(HasSubstr("by hand"))));
  EXPECT_THAT(output("settle replay b.json"),
              AllOf(HasSubstr("Confirmed 1"), HasSubstr("by hand")));
  EXPECT_THAT(read("a.html"), HasSubstr("<!DOCTYPE html>"));
  for (const char* instance : {"herman --graph ring:5", "lra --graph star:4 --bound 2",
                               "matching --graph ring:5 --daemon locally-central",
                               "lra --graph ring:3 --daemon synchronous"}) {
    session(instance, "random 30\nwhy 0\nsave r.json");
    EXPECT_THAT(output("settle replay r.json"), HasSubstr("Confirmed 1 trace")) << instance;
  }
}

TEST_F(Explore, PlaysFamiliesChannelsPopulationsAndFaults) {
  write("f.stab", R"(protocol f var x: 0..1 var copy[neighbor]: 0..1
      action Read(q in N(p)): p.copy[q] != q.x -> p.copy[q] := q.x)");
  EXPECT_THAT(session("f.stab --graph path:3 --start 'x=1;copy=0'",
                      "move 1:Read(2)\nwhy 1:Read\nmove 1:Read\nworst"),
              AllOf(HasSubstr("Read(0) is enabled, and gives copy[0] = 1"),
                    HasSubstr("Read(2) is not enabled\n    p.copy[q] != q.x is false"),
                    HasSubstr("steps: 2.")));
  EXPECT_THAT(session("counter_flushing --graph ring:3 --daemon distributed --start 'x=1;c=[]'",
                      "why 1:Receive\nmove 0:Send\nwhy 1:Receive\nprint root.c[V[1]]"),
              AllOf(HasSubstr("the channel is empty"), HasSubstr("gives 0.c[1] = [], x = 1"),
                    EndsWith("    [1]\n")));
  EXPECT_THAT(
      session("counter_flushing --graph ring:3", "print exists p in V: full(c to succ(p))", 2),
      HasSubstr("'full' cannot be typed here"));
  EXPECT_THAT(
      session("population_ranking --graph complete:3 --start rank=0,0,2", "why 0\nmove 0"),
      AllOf(HasSubstr("Meet(1) is enabled, and gives 1.rank = 1"), EndsWith("legitimate: true\n")));
  EXPECT_THAT(
      session(four_tokens + " --faults crash:1 --initial 'faulty(V[1]) and not crashed(V[1])'",
              "move 1:Crash\nwhy 1"),
      HasSubstr("Copy is not enabled, since process 1 has crashed"));
  for (const char* instance :
       {"data_link --graph path:2 --daemon distributed", "population_leader --graph complete:3",
        "bfs --graph ring:4 --faults transient:1", "bfs --graph ring:4 --faults link:1",
        "bfs --graph ring:3 --faults byzantine:1"}) {
    session(instance, "worst\nrandom 20\nwhy 0\nsave r.json");
    EXPECT_THAT(output("settle replay r.json"), HasSubstr("Confirmed 1 trace")) << instance;
    session("--trace r.json", "show");
  }
}

TEST_F(Explore, StopsAtTheTimeoutWhileItWaitsForInput) {
  output("mkfifo lines && settle explore " + four_tokens + " --timeout 0.2 <>lines", 3);
}

TEST_F(Explore, CompletesRecallsAndSurvivesCtrlCOnATerminal) {
  write("slow.stab", R"(protocol slow var x: bool action Flip: true -> p.x := not p.x
      def Slow = sum(a, b, c in 1..100000: 1))");
  write("drive", R"(tmux() { command tmux -S socket -f /dev/null "$@"; }
    see() {
      for _ in {1..600}; do
        tmux capture-pane -p | grep -v '^$' | tail -n "$1" | grep -qxF -- "$2" && return
        sleep 0.05
      done
      echo "no '$2' in:" && tmux capture-pane -p && exit 1
    }
    trap 'tmux kill-server' EXIT
    tmux new-session -d -y 60 'settle explore slow.stab --graph path:2; echo "status $?"; read -r _'
    see 1 '>'
    tmux send-keys m Tab 1: Tab && see 1 '> move 1:Flip'
    tmux send-keys Enter && see 5 'After 1 step (1 move, in round 1):' && see 1 '>'
    tmux send-keys 'print Sl' Tab Enter && see 1 '> print Slow' && sleep 0.3
    tmux send-keys C-c && see 1 '>'
    tmux send-keys dropped && see 1 '> dropped'
    tmux send-keys C-c && see 1 '>'
    tmux send-keys C-r pri && see 1 'bck:pri'
    tmux send-keys C-c && see 1 '>'
    tmux send-keys Up Up && see 1 '> move 1:Flip'
    tmux send-keys Enter && see 5 'After 2 steps (2 moves, in round 1), as at the start:' && see 1 '>'
    tmux send-keys C-d && see 1 'status 0')");
  output("bash drive");
}

}  // namespace
}  // namespace settle
