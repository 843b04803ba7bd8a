#include "core/model/routine.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/vector_unit.h"

namespace settle {
namespace {

FOR_EACH_VECTOR_UNIT
void compute_batch(Op op, const std::int64_t* a, const std::int64_t* b, const std::int64_t* c,
                   std::int64_t* __restrict out) {
  // With the operation as a constant, the loop is vectorized.
  const auto each = [&](Op known) __attribute__((always_inline)) {
    for (std::size_t i = 0; i < Routine::batch; ++i) out[i] = compute(known, a[i], b[i]);
  };
  switch (op) {
    case Op::choose:
      for (std::size_t i = 0; i < Routine::batch; ++i) out[i] = a[i] != 0 ? b[i] : c[i];
      return;
    case Op::both:
      return each(Op::both);
    case Op::either:
      return each(Op::either);
    case Op::equal:
      return each(Op::equal);
    case Op::less:
      return each(Op::less);
    case Op::add:
      return each(Op::add);
    case Op::subtract:
      return each(Op::subtract);
    default:
      return each(op);
  }
}

FOR_EACH_VECTOR_UNIT
std::uint64_t bits_of_batch(const std::int64_t* values) {
  std::uint64_t bits = 0;
  for (std::uint64_t i = 0; i < Routine::batch; ++i) bits |= std::uint64_t{values[i] != 0} << i;
  return bits;
}

}  // namespace

Routine::Routine(const Terms& terms, std::span<const Term> roots, std::span<const Term> given) {
  std::unordered_map<Term, std::uint32_t> place;
  const auto emit = [&](Term term, const Instruction& instruction) {
    place[term] = static_cast<std::uint32_t>(code_.size());
    code_.push_back(instruction);
  };
  for (std::int64_t i = 0; i < std::ssize(given); ++i) {
    emit(given[i], {.op = Op::input, .number = i});
  }

  const auto is_given = [&](Term term) { return place.contains(term); };
  std::vector<Term> order = terms.subterms(roots, is_given);
  std::erase_if(order, is_given);
  const auto bring_forward = [&](Op op) {
    const auto has_op = [&](Term term) { return terms[term].op == op; };
    return std::stable_partition(order.begin(), order.end(), has_op) - order.begin();
  };
  const std::size_t constants = bring_forward(Op::constant);
  inputs_end_ = given.size() + bring_forward(Op::input);
  constants_end_ = inputs_end_ + constants;

  for (const Term term : order) {
    const TermNode& node = terms[term];
    emit(term, {node.op, place[node.a], place[node.b], place[node.c],
                node.op == Op::input ? terms.input_of(term).index : node.number,
                node.op == Op::lookup ? &terms.table_of(term) : nullptr});
  }
  for (const Term root : roots) results_.push_back(place[root]);

  // Lazy evaluation costs more for each instruction and recurses, so only long, shallow code uses
  // it.
  constexpr std::size_t long_routine = 200;
  constexpr std::uint32_t deepest_calls = 4000;
  std::vector<std::uint32_t> depth(code_.size());
  for (std::size_t i = 0; i < code_.size(); ++i)
    depth[i] = 1 + std::max({depth[code_[i].a], depth[code_[i].b], depth[code_[i].c]});
  skips_branches_ = code_.size() >= long_routine && std::ranges::max(depth) <= deepest_calls;
}

std::uint64_t Routine::run_batch(const std::function<void(int, std::int64_t*)>& read) const {
  thread_local std::vector<std::int64_t> scratch;
  scratch.resize(std::max(scratch.size(), batch * code_.size()));
  const auto row = [values = scratch.data()](std::size_t place) { return values + batch * place; };
  for (std::size_t place = 0; place < code_.size(); ++place) {
    const Instruction& step = code_[place];
    std::int64_t* const out = row(place);
    if (step.op == Op::constant) {
      std::fill_n(out, batch, step.number);
    } else if (step.op == Op::input) {
      read(static_cast<int>(step.number), out);
    } else if (step.op == Op::lookup) {
      std::transform(row(step.a), row(step.a) + batch, out,
                     [&](std::int64_t a) { return look_up(*step.table, a); });
    } else {
      compute_batch(step.op, row(step.a), row(step.b), row(step.c), out);
    }
  }
  return bits_of_batch(row(results_.front()));
}

Routine::Evaluation::Evaluation(const Routine& routine, std::span<const std::int64_t> inputs)
    : routine_(routine), inputs_(inputs) {
  if (!routine.skips_branches_) {
    all_ = routine.run(inputs).data();
    return;
  }
  thread_local std::vector<Known> known;
  thread_local std::uint64_t evaluations = 0;
  known.resize(std::max(known.size(), routine.code_.size()));
  known_ = known.data();
  number_ = ++evaluations;
}

std::int64_t Routine::Evaluation::work_out(std::uint32_t place) {
  const Instruction& step = routine_.code_[place];
  std::int64_t value = 0;
  switch (step.op) {
    case Op::constant:
      value = step.number;
      break;
    case Op::input:
      value = inputs_[step.number];
      break;
    case Op::lookup:
      value = look_up(*step.table, value_of(step.a));
      break;
    case Op::choose:
      value = value_of(value_of(step.a) != 0 ? step.b : step.c);
      break;
    case Op::both:
      value = value_of(step.a) != 0 ? value_of(step.b) : 0;
      break;
    case Op::either:
      value = value_of(step.a) != 0 ? 1 : value_of(step.b);
      break;
    default:
      value = value_of(step.a);
      value = compute(step.op, value, value_of(step.b));
  }
  known_[place] = {value, number_};
  return value;
}

std::span<const std::int64_t> Routine::run(std::span<const std::int64_t> inputs) const {
  thread_local std::vector<std::int64_t> scratch;
  const std::size_t needed = code_.size() + results_.size();
  if (scratch.size() < needed) scratch.resize(needed);
  std::int64_t* const value = scratch.data();
  if (skips_branches_ && results_.size() == 1) {
    value[0] = Evaluation(*this, inputs)[0];
    return {value, 1};
  }
  const std::span code(code_);
  std::int64_t* out = value;
  for (const Instruction& step : code.first(inputs_end_)) *out++ = inputs[step.number];
  for (const Instruction& step : code.first(constants_end_).subspan(inputs_end_))
    *out++ = step.number;
  for (const Instruction& step : code.subspan(constants_end_)) {
    *out++ = step.op == Op::lookup   ? look_up(*step.table, value[step.a])
             : step.op == Op::choose ? value[value[step.a] != 0 ? step.b : step.c]
                                     : compute(step.op, value[step.a], value[step.b]);
  }
  for (std::size_t i = 0; i < results_.size(); ++i) out[i] = value[results_[i]];
  return {out, results_.size()};
}

}  // namespace settle
