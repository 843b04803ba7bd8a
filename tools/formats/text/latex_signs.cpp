#include "tools/formats/text/latex_signs.h"

#include <utility>

namespace settle {

std::string_view take_latex_sign(std::string_view& text) {
  static constexpr std::pair<std::string_view, std::string_view> signs[] = {
      {"α", "\\alpha"},      {"β", "\\beta"},       {"γ", "\\gamma"},     {"δ", "\\delta"},
      {"ε", "\\varepsilon"}, {"ζ", "\\zeta"},       {"η", "\\eta"},       {"θ", "\\theta"},
      {"ι", "\\iota"},       {"κ", "\\kappa"},      {"λ", "\\lambda"},    {"μ", "\\mu"},
      {"ν", "\\nu"},         {"ξ", "\\xi"},         {"ο", "o"},           {"π", "\\pi"},
      {"ρ", "\\rho"},        {"ς", "\\varsigma"},   {"σ", "\\sigma"},     {"τ", "\\tau"},
      {"υ", "\\upsilon"},    {"φ", "\\varphi"},     {"χ", "\\chi"},       {"ψ", "\\psi"},
      {"ω", "\\omega"},      {"Α", "\\mathrm{A}"},  {"Β", "\\mathrm{B}"}, {"Γ", "\\Gamma"},
      {"Δ", "\\Delta"},      {"Ε", "\\mathrm{E}"},  {"Ζ", "\\mathrm{Z}"}, {"Η", "\\mathrm{H}"},
      {"Θ", "\\Theta"},      {"Ι", "\\mathrm{I}"},  {"Κ", "\\mathrm{K}"}, {"Λ", "\\Lambda"},
      {"Μ", "\\mathrm{M}"},  {"Ν", "\\mathrm{N}"},  {"Ξ", "\\Xi"},        {"Ο", "\\mathrm{O}"},
      {"Π", "\\Pi"},         {"Ρ", "\\mathrm{P}"},  {"Σ", "\\Sigma"},     {"Τ", "\\mathrm{T}"},
      {"Υ", "\\Upsilon"},    {"Φ", "\\Phi"},        {"Χ", "\\mathrm{X}"}, {"Ψ", "\\Psi"},
      {"Ω", "\\Omega"},      {"ϑ", "\\vartheta"},   {"ϕ", "\\phi"},       {"ϵ", "\\epsilon"},
      {"ℓ", "\\ell"},        {"∀", "\\forall"},     {"∃", "\\exists"},    {"∈", "\\in"},
      {"∉", "\\notin"},      {"∧", "\\wedge"},      {"∨", "\\vee"},       {"¬", "\\neg"},
      {"⇒", "\\Rightarrow"}, {"⟹", "\\Rightarrow"}, {"≠", "\\neq"},       {"≤", "\\leq"},
      {"≥", "\\geq"},        {"→", "\\to"},         {"⟶", "\\to"},        {"←", "\\gets"},
      {"⊥", "\\bot"},        {"∅", "\\emptyset"},   {"∪", "\\cup"},       {"∩", "\\cap"},
      {"∖", "\\setminus"},   {"⊆", "\\subseteq"},   {"⊇", "\\supseteq"},  {"−", "-"},
      {"×", "\\times"}};
  if (text.empty() || static_cast<unsigned char>(text.front()) < 0x80) return {};
  for (const auto& [sign, command] : signs) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return command;
  }
  return {};
}

std::string with_latex_signs(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (const std::string_view sign = take_latex_sign(text); !sign.empty()) {
      result.append("\\ensuremath{").append(sign).append("}");
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace settle
