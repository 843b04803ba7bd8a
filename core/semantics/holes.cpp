#include "core/semantics/holes.h"

#include <fmt/core.h>

#include "core/semantics/types.h"

namespace settle {

std::int64_t HoleSignature::entries() const {
  std::int64_t count = 1;
  for (const Domain& argument : arguments) count *= argument.size();
  return count;
}

std::vector<std::int64_t> HoleSignature::digits_of(std::int64_t entry) const {
  std::vector<std::int64_t> digits(arguments.size());
  for (std::size_t i = digits.size(); i-- > 0; entry /= arguments[i].size())
    digits[i] = entry % arguments[i].size();
  return digits;
}

std::int64_t HoleSignature::entry_of(const std::vector<std::int64_t>& digits) const {
  std::int64_t entry = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) entry = entry * arguments[i].size() + digits[i];
  return entry;
}

HoleSignature signature_of(const Instance& instance, const Definition& hole) {
  const auto values_of = [&](const TypeExpr& type) {
    Domain domain = domain_of(instance, type, {});
    if (domain.size() == 0)
      throw Error(fmt::format("this type of `{}` is empty", hole.name), type.span);
    return domain;
  };
  HoleSignature signature{.result = values_of(hole.hole->result)};
  if (signature.result.size() > HoleSignature::most_results) {
    throw Error(fmt::format("the type of a hole may have {} values", HoleSignature::most_results),
                hole.hole->result.span);
  }
  for (const Hole::Argument& argument : hole.hole->arguments) {
    Domain domain = values_of(argument.type);
    if (domain.size() > HoleSignature::most_entries / signature.entries()) {
      throw Error(fmt::format("the arguments of a hole may have {} combinations of values",
                              HoleSignature::most_entries),
                  argument.type.span);
    }
    signature.arguments.push_back(std::move(domain));
  }
  if (std::ssize(hole.hole->entries) < signature.entries())
    hole.hole->entries.resize(signature.entries());
  return signature;
}

Value value_of_hole(const Instance& instance, const Expr& call,
                    const std::vector<Value>& arguments) {
  const Definition& hole = instance.protocol().definitions[call.index];
  const HoleSignature signature = signature_of(instance, hole);
  std::vector<std::int64_t> digits;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<std::int64_t> digit = signature.arguments[i].digit(arguments[i]);
    if (!digit) {
      throw Error(
          fmt::format("the argument `{}` of `{}` is {}, outside its type {}",
                      hole.hole->arguments[i].name, hole.name, instance.describe(arguments[i]),
                      instance.describe(signature.arguments[i])),
          call.operands[i]->span);
    }
    digits.push_back(*digit);
  }
  return signature.result.value(hole.hole->entries[signature.entry_of(digits)]);
}

}  // namespace settle
