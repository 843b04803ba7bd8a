// The values of variables as a user reads and writes them, with the names of the fields of tuples.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/semantics/instance.h"

namespace settle {

// As Instance::describe, but a tuple whose fields have names is written (a: 1, b: 2).
std::string value_text(const Instance& instance, const FieldNames& names, const Value& value);
std::string value_text(const Instance& instance, const Cell& cell, const Value& value);

// The set, list or tuple of the domain that the text stands for, if there is one. The elements of a
// set may come in any order. A tuple may have either kind of brackets, and need not name its
// fields.
std::optional<Value> read_collection(const Instance& instance, const FieldNames& names,
                                     const Domain& domain, std::string_view text);

}  // namespace settle
