// Users' text stays text on a terminal. Names, explanations and paths may hold any bytes, so all
// that the program prints goes through here, and only its own colour codes reach the terminal as
// codes.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace settle {

// The text with an escape such as \u001b in place of each control character other than a tab or a
// line break, and of each character that changes the direction of writing. A byte that is not UTF-8
// becomes an escape such as \xe9. JSON keeps its meaning, and the result is valid as XML text.
std::string printable(std::string_view text);
// The same in parts, so that a long text is not copied.
void for_each_printable_part(std::string_view text,
                             const std::function<void(std::string_view)>& take);

// The characters that the text takes on the screen.
std::size_t screen_width(std::string_view text);

enum class Ink { strong, faint, good, bad, doubt };

struct Style {
  bool colour = false;

  std::string operator()(Ink ink, std::string_view text) const;  // the text in that ink
};

}  // namespace settle
