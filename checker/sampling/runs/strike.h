// The start of a run after a transient or a link fault.
//
// Such a fault is over when the run begins. So the run is one of the protocol without faults, and
// the configuration before the fault lies in a machine of its own, where `before` reads it. Where a
// quick search can list the legitimate configurations, each start of `check` is equally likely.
// Elsewhere the fault strikes the first legitimate configuration of a run without faults.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "checker/sampling/runs/runner.h"
#include "checker/sampling/starts/faulty_sets.h"
#include "core/semantics/rewrite/pasts.h"

namespace settle::sampling {

// The protocol that such a run follows. Its `initial` has what is said of the start.
std::shared_ptr<const Protocol> protocol_after_the_fault(const Protocol& declared);

// The protocol without faults, on a network on which the fault may have struck.
struct PastNetwork {
  PastNetwork(Instance past, std::optional<Link> changed, const Program& present);

  const CellLayout& layout() const { return sampler.program().layout(); }

  Instance instance;
  std::optional<Link> link;  // that has come or gone since
  Sampler sampler;           // its one condition is `legitimate`
  std::vector<Code> before;  // for each of Program::uses_of_before of the present
};

// What the faults of all runs on one network share. Any number of threads may use it.
class Pasts {
 public:
  // The program is that of protocol_after_the_fault, and must have all its other code by now.
  // Throws Error, which is Unsuitable if no link can have changed.
  Pasts(Program& program, std::shared_ptr<const Protocol> declared);

 private:
  friend class Strike;

  struct Listed {
    std::size_t network = 0;
    std::vector<Word> state;
  };

  bool is_of_a_link() const { return declared_->faults.kind == FaultKind::link; }
  bool may_list() const;
  bool list();
  void list(const PastNetwork& past, const ConfigurationList& configurations);
  double carry_over(const PastNetwork& past, const Word* earlier, Machine& machine) const;
  std::vector<int> corruptible_cells(Word p) const;
  FaultySets faulty_sets() const;
  std::unique_ptr<PastNetwork> draw_network(Random& random) const;

  const Program& program_;
  const CellLayout& layout_;
  std::shared_ptr<const Protocol> declared_;
  std::shared_ptr<const Protocol> before_;
  bool is_oriented_ = false;
  std::vector<Code> first_values_;  // each gives ghosts theirs
  Code initial_ = Code::constant(1);
  std::vector<Faultiness> demanded_;
  std::optional<FaultySets> faulty_sets_;  // of a transient fault
  // The one of a transient fault, or those of a link fault if their configurations are listed.
  std::vector<std::unique_ptr<PastNetwork>> networks_;
  std::vector<Listed> listed_;
  std::vector<double> starts_up_to_;  // how many starts those give, up to each
};

// It is for one thread.
class Strike {
 public:
  explicit Strike(const Pasts& pasts) : pasts_(pasts), runners_(pasts.networks_.size()) {}

  // Gives the machine its state, its faulty processes and its past, and says whether the start is
  // uniform. Throws Unsupported if it finds none.
  bool draw(Machine& machine);
  // Fills in what a configuration of the instance with faults says of that fault.
  void describe(const Instance& instance, const Machine& machine, Configuration& into) const;

 private:
  void take_network(std::size_t index);
  void take_listed(Random& random);
  bool run_until_legitimate(Random& random);
  bool strike(Machine& machine);
  void corrupt(Word p, Machine& machine) const;
  Word value_before(int use, const Word* locals, Arena& arena);

  const Pasts& pasts_;
  std::unique_ptr<PastNetwork> own_network_;  // of a link fault, if none is listed
  std::unique_ptr<Runner> own_runner_;
  std::vector<std::unique_ptr<Runner>> runners_;  // on the shared networks
  const PastNetwork* past_ = nullptr;             // these two are of the last fault
  Runner* runner_ = nullptr;
};

}  // namespace settle::sampling
