// Runs the program as a user does: from a shell, in a scratch folder.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace settle {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  // A bash command, with `settle` on its path and the repository in $SOURCE.
  Outcome run(const std::string& command) const;
  // Its standard output. The test fails unless it exits with `status`.
  std::string output(const std::string& command, int status = 0) const;
  // The test fails unless it exits with 2, has `message` on standard error, and prints nothing but
  // perhaps the error as JSON.
  void expect_refusal(const std::string& command, const std::string& message) const;

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  void write(const std::string& name, const std::string& text) const;
  std::string read(const std::string& name) const;

 private:
  std::string folder_;
};

std::vector<std::string> lines_of(const std::string& text);

// Two values are too few for this ring, so convergence fails with a loop.
inline constexpr const char* livelock =
    "settle check dijkstra --graph ring:4 -p K=2 --daemon central";

// Counts to Top at each process, one move at a time: (Top + 1)^n configurations, n * Top moves.
inline constexpr const char* climb = R"(protocol climb
daemon central
param Top = 2
var x: 0..Top
action Up: p.x < Top -> p.x := p.x + 1
legitimate: forall q in V: q.x == Top
)";

}  // namespace settle
