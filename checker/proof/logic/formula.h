// Formulas of first-order logic over Booleans, integers and an uninterpreted sort of processes.
//
// They are hash-consed, and have no binders. A quantifier is an application of a predicate that is
// defined by its body, and whose arguments are the terms that the body takes from outside. So equal
// arguments give equal truth values before anything is instantiated. Likewise each axiom belongs to
// a function, and is stated only for the arguments with which that function occurs.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace settle::logic {

enum class Sort { boolean, integer, process };

// `scaled` and `quotient` multiply and divide by their number, which for a quotient is positive.
enum class Op {
  constant,
  variable,
  application,
  negation,
  conjunction,
  choice,
  equality,
  at_most,
  sum,
  scaled,
  quotient,
};

class Formulas;
struct Function;
struct Node;

// A formula or a term. It lives as long as its Formulas.
class Formula {
 public:
  Formula() = default;
  explicit Formula(const Node* node) : node_(node) {}

  const Node* operator->() const { return node_; }
  // There is no conversion to bool, since `!`, `&&` and `||` build formulas.
  bool is_set() const { return node_ != nullptr; }
  bool is(bool value) const;                    // whether it is that Boolean constant
  std::optional<std::int64_t> literal() const;  // its value, if it is a constant

  // Whether they are the same node. The formula that says "equal" is made by `equals`.
  friend bool operator==(Formula a, Formula b) = default;

 private:
  const Node* node_ = nullptr;
};

using Terms = std::vector<Formula>;
using Substitution = std::vector<std::pair<Formula, Formula>>;  // from variables

struct Node {
  Op op = Op::constant;
  Sort sort = Sort::boolean;
  std::int64_t number = 0;
  Function* function = nullptr;
  Terms operands;

  Formulas* owner = nullptr;
  int id = 0;  // in the order of creation
  bool has_variables = false;
  bool has_process = false;
  bool has_defined = false;  // a function that `forall` or `such_that` defines
  // It has a process in it that a question is about. The root and a global's value are not such.
  bool has_subject = false;
  // How many links, pointers or witnesses lie between the subjects and its farthest process. It is
  // -1 if it has no process in it.
  int depth = -1;
};

struct Axiom {
  std::function<Formula(const Terms& arguments)> state;
  bool is_cheap = false;  // it brings in no further process, so it is stated at a greater depth too
  Formula stated;         // once it has been needed
};

struct Function {
  // What a process is to the instantiation of quantifiers, if it is the value of this function.
  // An integer is an instance only as a subject.
  enum class Role { subject, instance, auxiliary };

  std::string name;
  std::vector<Sort> domain;
  Sort range = Sort::boolean;
  Role role = Role::instance;
  std::vector<Axiom> axioms;
  bool is_variable = false;   // of the protocol
  bool is_defined = false;    // by `forall` or `such_that`
  bool is_about_all = false;  // it is a quantifier over all processes, or the witness of one
  std::optional<std::size_t> centre;  // or else the argument whose neighbours those are

  // A quantifier has a body, over the parameters and `bound`. Its witness falsifies the body if
  // anything does.
  Formula body;
  Formula bound;
  Function* witness = nullptr;
};

class Formulas {
 public:
  Formulas() = default;
  Formulas(const Formulas&) = delete;
  Formulas& operator=(const Formulas&) = delete;

  Formula boolean(bool value) { return make({.number = value ? 1 : 0}); }
  Formula integer(std::int64_t value) { return make({.sort = Sort::integer, .number = value}); }
  Formula variable(Sort sort);  // a new one
  Terms parameters_of(const Function& function);
  Formula statement_of(Axiom& axiom, const Function& function);  // over its parameters

  // Applies the function of that name. At its first use it is declared, and given to `declare`.
  Formula apply(const std::string& name, Sort range, const Terms& arguments = {},
                const std::function<void(Function&)>& declare = {});
  Formula apply(Function& function, Terms arguments);

  Formula forall(Formula variable, Formula body, bool is_about_all = false);
  Formula exists(Formula variable, Formula body);
  // Some value of the variable that has the property. THERE MUST BE ONE, whatever the values of the
  // other variables. Two such terms are equal if their properties are the same formula, and so are
  // their `identities`, which may have the further variable `bound` in them.
  Formula such_that(const std::string& name, Formula variable, Formula property,
                    const Terms& identities = {}, Formula bound = {});

  Formula substitute(Formula formula, const Substitution& substitution);
  Formula with_arguments(Formula formula, const Terms& arguments);  // in place of the parameters
  Formula make(Node node);                                          // without simplifying it
  std::size_t size() const { return nodes_.size(); }

  // Whether a process that refutes a new quantifier over all processes is a subject.
  bool witnesses_are_subjects = true;

 private:
  struct Hash {
    std::size_t operator()(const Node* node) const;
  };
  struct Same {
    bool operator()(const Node* a, const Node* b) const;
  };

  // What stays in a definition. The axiom of a `such_that` is stated for all arguments, and may
  // rely on how numbers are related and on what an earlier `such_that` has chosen.
  enum class Kept { nothing, constants, relations };

  // The processes, plain numbers and variables that do not depend on the `bound` ones become
  // parameters.
  Terms abstract(const Terms& formulas, const Terms& bound, Terms& arguments, Kept kept);
  Formula parameter(int position, Sort sort);
  Formula placeholder(std::size_t position, Sort sort);
  Function& defined_by(const std::string& name, const Terms& definition, const Terms& arguments,
                       Sort range, Function::Role role = Function::Role::instance);

  std::deque<Node> nodes_;
  std::unordered_set<const Node*, Hash, Same> known_;
  std::map<std::string, Function> functions_;
  // By name, and the ids of the defining formulas.
  std::map<std::pair<std::string, std::vector<int>>, Function*> definitions_;
  std::int64_t variables_ = 0;
};

// Such as a subject, the root or a witness that depends on numbers alone.
bool takes_no_process(Formula term);
bool occurs(Formula variable, Formula formula);
Terms variables_in(Formula formula);

// These simplify what they can see at once. Both operands are always built.
Formula operator!(Formula a);
Formula operator&&(Formula a, Formula b);
Formula operator||(Formula a, Formula b);
Formula implies(Formula a, Formula b);
Formula choice(Formula condition, Formula then, Formula otherwise);
Formula equals(Formula a, Formula b);
Formula equals(Formula a, std::int64_t b);
Formula operator<=(Formula a, Formula b);
Formula operator<=(Formula a, std::int64_t b);
Formula operator<=(std::int64_t a, Formula b);
Formula operator<(Formula a, Formula b);
Formula operator+(Formula a, Formula b);
Formula operator+(Formula a, std::int64_t b);
Formula operator-(Formula a, Formula b);
Formula operator*(std::int64_t factor, Formula a);
Formula operator/(Formula a, std::int64_t positive);  // rounds down

}  // namespace settle::logic
