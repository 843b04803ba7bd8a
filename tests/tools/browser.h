// Headless Chromium, driven through a pipe by its DevTools protocol. Keys and clicks are real input
// events, so focus and default actions behave as they do for a reader.
#pragma once

#include <sys/types.h>

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace settle {

// Each method throws std::runtime_error if the browser fails, or a script in the page does.
class Browser {
 public:
  explicit Browser(const std::string& profile_folder);  // with a window of 1366 by 768
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  void open(const std::string& path);
  // The value of a JavaScript expression, as text. `all(selector)` lists elements, and
  // `box(element)` is where one is.
  std::string ask(const std::string& expression);
  void wait_until(const std::string& condition);
  std::string texts(const std::string& selector);  // joined by |
  void press(const std::string& key);              // as KeyboardEvent.key names it
  void tab_to(const std::string& selector);  // presses Tab until such an element has the focus
  void click(const std::string& selector);   // in the middle of the first such element

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters);
  nlohmann::json receive();

  pid_t process_ = 0;
  int socket_ = -1;
  int calls_ = 0;
  std::string session_;
  std::string received_;
};

}  // namespace settle
