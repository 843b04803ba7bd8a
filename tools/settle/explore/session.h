// The commands of `explore`, on one instance.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/settle/cli/options.h"
#include "tools/settle/explore/expression.h"
#include "tools/settle/explore/history.h"
#include "tools/settle/explore/saved_trace.h"
#include "tools/settle/system/terminal.h"

namespace settle {

class Session {
 public:
  struct Verb {
    enum class Operand { none, count, movers, cell, expression, watched, measure, file };

    std::string name;
    std::string usage;
    std::string help;
    Operand operand = Operand::none;
    void (Session::*run)(const std::string&) = nullptr;
  };

  static std::span<const Verb> verbs();
  static const Verb& find_verb(std::string_view word);  // also by a prefix; throws Misuse

  // Prints the heading and the start.
  Session(const Options& options, Beginning beginning);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Runs one line, and prints its answer. Throws Error, or Unfinished if the context stops it.
  void run(std::string_view line, Context& context);
  bool is_over() const { return is_over_; }

  const Job& job() const { return job_; }
  const Position& here() const { return history_.here(); }
  const std::vector<TypedExpression>& watched() const { return watched_; }

 private:
  void show(const std::string& operand);
  void why(const std::string& operand);
  void print_value(const std::string& operand);
  void watch(const std::string& operand);
  void unwatch(const std::string& operand);
  void move(const std::string& operand);
  void random(const std::string& operand);
  void until(const std::string& operand);
  void worst(const std::string& operand);
  void next(const std::string& operand);
  void undo(const std::string& operand);
  void set(const std::string& operand);
  void trace(const std::string& operand);
  void save(const std::string& operand);
  void help(const std::string& operand);
  void quit(const std::string& operand);

  void print_position(bool whole = false) const;
  void play(std::size_t count, const std::function<bool()>& take_step);
  void take(const Transition& transition);
  void begin_random_steps();
  bool take_random_step();
  void play_ahead(const std::string& count);
  TypedExpression read_condition(const std::string& text) const;

  const Options& options_;
  const Job job_;
  History history_;
  StepChooser chooser_;
  std::vector<TypedExpression> watched_;
  std::string worst_ahead_;  // the measure or claim whose worst case the steps ahead are
  Style style_ = output_style();
  Context* context_ = nullptr;  // of the line that is being run
  bool is_over_ = false;
};

}  // namespace settle
