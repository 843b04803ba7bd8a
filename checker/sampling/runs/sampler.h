// What all random runs on one network share: the compiled protocol, its starts, and the conditions
// that the runs watch. Nothing in it changes, so any number of threads may use it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "checker/sampling/runs/shared_channels.h"
#include "checker/sampling/starts/uniform_starts.h"
#include "core/base/daemon.h"

namespace settle::sampling {

class Pasts;

class Sampler {
 public:
  // The instance must outlive it, and need not have its cells unless `given` fixes some of them.
  // Throws Error, which may be Unsupported.
  Sampler(const Instance& instance, const Daemon& daemon, std::vector<ExprPtr> conditions,
          const std::map<int, Value>& given = {});
  // The same with an instance of its own, which takes less on a large network with faults.
  Sampler(const std::shared_ptr<const Protocol>& protocol, Network network, const Daemon& daemon,
          std::vector<ExprPtr> conditions);
  ~Sampler();

  // Adds code for a machine in any state. That must come before the first machine.
  Code compile(const Expr& expr, int locals) { return program_.compile_expression(expr, locals); }

  const Program& program() const { return program_; }
  const Daemon& daemon() const { return daemon_; }
  // A run starts after a fault in one of the pasts, or else at one of the starts.
  const Pasts* pasts() const { return pasts_.get(); }
  const UniformStarts& starts() const { return starts_.value(); }
  const SharedChannels& channels() const { return channels_; }
  const Code& condition(int index) const { return codes_[index]; }

  // The program's instance with its cells. It knows of no fault before the start, so some
  // expressions are beyond it.
  const Instance& plain() const;
  bool is_beyond_plain(const Expr& expr) const;

  // Where compiled code has failed, if not in the condition with some index.
  static constexpr int in_initial = -2;
  static constexpr int in_steps = -1;
  // Lets the plain evaluator meet the error in the machine's state, and throws it.
  [[noreturn]] void report_error(Machine& machine, int where) const;

 private:
  Sampler(std::unique_ptr<const Instance> own, const Instance* given_instance,
          const std::shared_ptr<const Protocol>& declared, const Daemon& daemon,
          std::vector<ExprPtr> conditions, const std::map<int, Value>& given);

  std::unique_ptr<const Instance> own_instance_;
  Program program_;
  SharedChannels channels_;
  Daemon daemon_;
  std::vector<ExprPtr> conditions_;
  std::vector<Code> codes_;
  mutable std::mutex mutex_;
  mutable std::optional<Instance> plain_;
  std::optional<UniformStarts> starts_;
  std::unique_ptr<const Pasts> pasts_;
};

}  // namespace settle::sampling
