// The entry points of libFuzzer. SETTLE_FUZZ names the target. The script `run` starts it.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <random>

#include "tests/fuzz/targets.h"
#include "tools/formats/json/json.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace settle {
namespace {

const FuzzTarget* chosen = nullptr;

void collect(Json& json, std::vector<Json*>& parts) {
  parts.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& part : json) collect(part, parts);
}

void mutate_text(std::string& text) {
  const std::size_t size = text.size();
  text.resize(size + 64);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
}

// Puts one word, number or line of the text in the place of another, which often leaves it
// readable.
std::string with_word_changed(std::string text, std::minstd_rand& random) {
  constexpr const char* odd_words[] = {
      "0",  "1", "-1", "63",   "1024", "65537", "9223372036854775807", "none", "{}",
      "[]", "n", "p",  "root", "V",    "true"};
  const bool lines = random() % 4 == 0;
  const auto belongs = [&](unsigned char c) {
    return lines ? c != '\n' : std::isalnum(c) != 0 || c == '_';
  };
  const auto piece = [&] {
    const auto at = text.begin() + static_cast<std::ptrdiff_t>(random() % (text.size() + 1));
    const auto end = std::find_if_not(std::find_if(at, text.end(), belongs), text.end(), belongs);
    return std::pair(std::find_if_not(std::reverse_iterator(end), text.rend(), belongs).base(),
                     end);
  };
  const auto [from, to] = piece();
  const std::string other = lines || random() % 3 != 0 ? std::string(from, to)
                                                       : odd_words[random() % std::size(odd_words)];
  const auto [begin, end] = piece();
  return text.replace(begin, end, other);
}

// A change of bytes seldom leaves JSON that parses, so this changes one value.
void mutate_value(Json& json, std::minstd_rand& random) {
  static const Json odd_values = Json::parse(
      R"([null, true, false, -1, 0, 1, 2, 3, 1024, 2147483648, 9223372036854775807,
          -9223372036854775808, 0.5, 1e308, "", "holds", "fails", "unbounded", [], {}])");
  std::vector<Json*> parts;
  collect(json, parts);
  Json& part = *parts[random() % parts.size()];
  const auto way = random() % 4;
  if (way == 0) {
    part = Json(*parts[random() % parts.size()]);
  } else if (way == 1 && part.is_structured() && !part.empty()) {
    part.erase(std::next(part.begin(), static_cast<int>(random() % part.size())));
  } else if (way == 2 && part.is_array() && !part.empty()) {
    part.push_back(Json(part[random() % part.size()]));
  } else if (way != 3 && part.is_string()) {
    mutate_text(part.get_ref<std::string&>());
  } else {
    part = odd_values[random() % odd_values.size()];
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* name = std::getenv("SETTLE_FUZZ");
  for (const FuzzTarget& target : fuzz_targets()) {
    if (name != nullptr && target.name == name) chosen = &target;
  }
  if (chosen == nullptr) throw std::invalid_argument("SETTLE_FUZZ names no target");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->accepts({data, data + size}, "../scratch");
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const bool is_json = chosen->name == "trace" && Json::accept(data, data + size);
  if (random() % (is_json ? 8 : 2) == 0) return LLVMFuzzerMutate(data, size, room);
  std::string text(data, data + size);
  if (is_json) {
    Json json = Json::parse(text);
    mutate_value(json, random);
    text = json_line(json);
  } else {
    text = with_word_changed(std::move(text), random);
  }
  if (text.size() > room) return LLVMFuzzerMutate(data, size, room);
  std::ranges::copy(text, data);
  return text.size();
}

}  // namespace settle
