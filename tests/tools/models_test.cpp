// Faults, families of actions, channels and populations, as a user meets them.
#include <gmock/gmock.h>

#include <string>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using OtherModels = Shell;

TEST_F(OtherModels, EachKindOfTraceIsReplayed) {
  for (const char* command :
       {"check matching --graph path:4 --faults link:1 --measure radius",
        "check bfs --graph path:3 --daemon central --fairness weak --faults byzantine:1 --measure "
        "radius",
        "check dijkstra --graph ring:3 --faults crash:1",
        "check data_link --graph path:2 -p K=2 --daemon distributed",
        "check population_leader --graph ring:4 --eval 'eventually always root.leader'",
        "hunt dijkstra --graph ring:4 --faults transient:1 --measure moves,radius --effort "
        "0.001"}) {
    EXPECT_THAT(output(std::string("settle ") + command + " --json > r.json; settle replay r.json"),
                HasSubstr("Confirmed"))
        << command;
  }
}

TEST_F(OtherModels, TracesAndPicturesShowFaultsAndMessages) {
  const std::string pictures = " --dot a.dot --tikz a.tex";
  EXPECT_THAT(
      output("settle check matching --graph path:5 --faults link:1 --measure radius" + pictures),
      AllOf(HasSubstr("the link 1-3 is gone"), HasSubstr("1 (faulty)"), Not(HasSubstr("before("))));
  EXPECT_THAT(read("a.dot"), AllOf(HasSubstr("faulty"), HasSubstr("color=red")));
  EXPECT_THAT(output("settle check counter_flushing --graph ring:3 -p K=4" + pictures, 1),
              AllOf(HasSubstr("channel c 2->0: "), HasSubstr("c 0->1: [] -> [")));
  EXPECT_THAT(read("a.dot"), HasSubstr("label=\"c 0->1 ["));
  EXPECT_THAT(read("a.tex"), HasSubstr("-- node["));
}

TEST_F(OtherModels, LivenessMayWaitForAStep) {
  write("tick.stab", R"(protocol tick
daemon central weak
var x: bool
action Tick: true -> p.x := random bool
action Rest: true -> skip
)");
  const std::string check = "settle check tick.stab --graph path:2 --eval 'forall q in V: ";
  output(check + "always eventually moved(q)'");
  output(check + "always eventually moved(q, Tick)'", 1);
  output(check + "always eventually moved(q, Tick)' --fairness-by action");
  const std::string heads = "always eventually (moved(q, Tick) and next(q.x))' ";
  output(check + heads + "--fairness-by action", 1);
  output(check + "almost surely " + heads + "--fairness-by action");
  EXPECT_THAT(output(check + "almost surely " + heads, 1), HasSubstr("trap"));
}

// On a path of 3 a process with one neighbour starts a quarter of the meetings, and not a third.
TEST_F(OtherModels, TheUniformSchedulerPicksAPair) {
  write("call.stab", R"(protocol call
var done: bool
interaction Call(a, b): a == root and not a.done -> a.done := true
legitimate: root.done
)");
  EXPECT_THAT(
      output("settle check call.stab --graph path:3 --scheduler uniform --measure expected-steps"),
      HasSubstr("expected-steps: 4\n"));
}

// A weakly fair daemon could keep the leaders apart for ever, and a globally fair one cannot.
TEST_F(OtherModels, GlobalFairnessIsNotTakenForWeakInAProbability) {
  write("odds.stab",
        "protocol odds\nimport population_leader\nmeasure odds: least probability of legitimate\n");
  EXPECT_THAT(run("settle check odds.stab --graph ring:4 --measure odds").out,
              HasSubstr("== odds: 1\n"));
}

TEST_F(OtherModels, AStatementSendsOnlyForItsCaller) {
  const auto check = [&](const std::string& statements) {
    write("post.stab", R"(protocol post
channel c: bool capacity 1 drops
statement Post(to, p) { send true on c to to }
statement Pass(a, b) { Post(b, a) }
property full: every step moved(root) implies next(root.c[V[1]]) != []
action Go(q in N(p)): true -> )" +
                           statements);
    return "settle check post.stab --graph path:2";
  };
  EXPECT_THAT(output(check("Pass(p, q)")), HasSubstr("The property holds"));
  for (const char* forged : {"Pass(q, p)", "Pass(p, q); Pass(q, p)", "Post(p, q)"})
    expect_refusal(check(forged), "sends only on its own channels");
}

// In one step the two would count as one, and a lossless channel would lose or repeat a message.
TEST_F(OtherModels, AProgramAndItsApplicationShareAnEndOnlyUnderTheCentralDaemon) {
  const std::string head = R"(protocol both
var x, y: 0..1
channel c: 0..0 capacity 2 to succ(p) drops
initial: forall q in V: q.x + q.y == 0
)";
  write("send.stab", head + R"(statement Post(p) { send 0 on c to succ(p) }
action A: p == root and p.x == 0 -> Post(p); p.x := 1
environment B: p == root and p.y == 0 -> if p.y == 0 { Post(p) }; p.y := 1
property kept: always size(root.c[V[1]]) >= root.x + root.y
)");
  write("receive.stab", head + R"(action A: p.x == 0 and receive m on c from pred(p) -> p.x := 1
environment B: p.y == 0 and receive m on c from pred(p) -> p.y := 1
property once: always size(root.c[V[1]]) <= 2 - V[1].x - V[1].y
)");
  for (const std::string way : {"send", "receive"}) {
    const std::string check = "settle check " + way + ".stab --graph path:2 --daemon ";
    EXPECT_THAT(output(check + "central"), HasSubstr("The property holds"));
    for (const char* daemon : {"locally-central", "distributed", "synchronous"})
      expect_refusal(check + daemon, "`A` and `B` both " + way + " on `c`");
  }
}

TEST_F(OtherModels, TheNewWordsAreStillNames) {
  write("base.stab", "module base\nproperty own: always forall q in V: faulty(q)\n");
  write("names.stab", R"(protocol channel
import base
param faults = 1
param interaction = faults
enum Kind { receive, on }
def faulty(q) = true
statement send(q) { q.channel := interaction }
var channel: 0..faults
action Go: p.channel < faults and receive != on -> send(p)
def before = interaction
def full(merges) = merges
param drops = full(1)
param blocks = drops
legitimate: forall q in V: q.channel == before
)");
  EXPECT_THAT(output("settle check names.stab --graph path:2"), HasSubstr("All 3 properties hold"));
}

TEST_F(OtherModels, WhatHasNoMeaningIsRefusedWithTheReason) {
  const std::string ring = "settle check dijkstra --graph ring:3 ";
  expect_refusal(ring + "--faults link:2", "only one link can change");
  expect_refusal(ring + "--faults link:1", "no link can have changed");
  expect_refusal(ring + "--faults transient", "a kind and a number");
  expect_refusal(ring + "--measure radius", "there are no faults");
  expect_refusal(ring + "--faults crash:1 --measure radius", "no meaning for crashes");
  expect_refusal(ring + "--eval 'always before(true)'", "there is no such fault");
  expect_refusal(ring + "--fairness-by action", "the fairness here is unfair");
  expect_refusal(ring + "--fairness global --faults byzantine:1", "never have to strike");
  write("lies.stab",
        "protocol lies var x: bool daemon central globally fair\nfaults byzantine-broadcast:1");
  expect_refusal("settle check lies.stab --graph path:2", "never have to strike");
  expect_refusal(ring + "--eval 'eventually moved(root) within 3 steps'", "without 'within'");
  expect_refusal("settle check counter_flushing --graph ring:3 --faults transient:1",
                 "what is legitimate");
  expect_refusal("settle check data_link --graph path:2 --daemon synchronous", "lossy channel");
  expect_refusal("settle check population_leader --graph ring:3 --daemon distributed",
                 "one meeting");

  const auto expect_refused = [&](const std::string& text, const std::string& message) {
    write("bad.stab", "protocol bad\nvar x: 0..1\n" + text + "\n");
    expect_refusal("settle check bad.stab --graph path:3", message);
  };
  const std::string channel = "channel c: 0..1 capacity 1\n";
  expect_refused("action A: exists q in N(p): q.x < p.x -> p.x := q.x",
                 "an action for each neighbour");
  expect_refused("action A(q in 0..p.x): true -> skip", "cannot depend on the configuration");
  expect_refused(channel + "action A(q in N(p)): p.c[q] == [] -> skip",
                 "cannot look into a channel");
  expect_refused(channel + "action A: receive v on c from root -> skip", "not its neighbour");
  expect_refused(channel + "action A(q in N(p)): true -> send 2 on c to q", "outside its type");
  expect_refused(channel + "action A: true -> send 0 on c to root", "no such channel");
  expect_refused("channel c: 0..1 capacity 0", "must be 1 or more");
  expect_refused("interaction I(a, b): root.x == 0 -> skip", "its two ends");
  expect_refused("interaction I(a, b): true -> skip\naction A: true -> skip", "with interactions");
}

}  // namespace
}  // namespace settle
