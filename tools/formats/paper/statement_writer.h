// The statements of an action as the lines of an algorithm box.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/formats/paper/math_writer.h"

namespace settle {

class StatementWriter {
 public:
  // Ghosts have no effect on the protocol. Unless it `shows_ghosts`, what serves only them is left
  // out.
  StatementWriter(const Protocol& protocol, MathWriter& math, bool shows_ghosts)
      : protocol_(protocol), math_(math), shows_ghosts_(shows_ghosts) {}

  // Each line is a `\settleLine` with its depth of indentation.
  std::string lines(const Block& block, const MathFrame& frame);

 private:
  struct Line {
    int depth = 0;
    std::string text;
    bool is_simple = true;  // it is a whole statement, with no block
  };
  using Lines = std::vector<Line>;

  Lines lines_of(std::span<const Statement> block, MathFrame frame);
  Lines lines_of(const Statement& statement, const MathFrame& frame);
  Lines headed(const std::string& head, const Block& block, const MathFrame& frame);
  Lines call(const Statement& statement, const MathFrame& frame);
  std::string picked(const Statement& statement, const MathFrame& frame);
  bool is_shown(const Statement& statement) const;
  bool reads_local(std::span<const Statement> block, int local, int frame_size) const;

  const Protocol& protocol_;
  MathWriter& math_;
  bool shows_ghosts_;
};

}  // namespace settle
