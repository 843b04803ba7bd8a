#include "tests/tools/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

namespace settle {
namespace {

constexpr int patience = 60'000;  // milliseconds

constexpr const char* script_helpers =
    "const all = selector => [...document.querySelectorAll(selector)];"
    "const box = element => element.getBoundingClientRect();";

// Chromium reads commands from descriptor 3 and answers on 4.
pid_t start_chromium(const std::string& profile_folder, int socket) {
  std::vector<std::string> words{"chromium",
                                 "--headless",
                                 "--disable-gpu",
                                 "--disable-quic",
                                 "--no-first-run",
                                 "--disable-sync",
                                 "--disable-background-networking",
                                 "--disable-component-update",
                                 "--remote-debugging-pipe",
                                 "--user-data-dir=" + profile_folder};
  if (geteuid() == 0) words.emplace_back("--no-sandbox");
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int descriptor : {3, 4})
    posix_spawn_file_actions_adddup2(&actions, socket, descriptor);
  for (const int descriptor : {1, 2})
    posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_WRONLY, 0);
  pid_t process = 0;
  const int failure =
      posix_spawnp(&process, "chromium", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot start chromium");
  return process;
}

std::string script_string(const std::string& text) { return nlohmann::json(text).dump(); }

}  // namespace

Browser::Browser(const std::string& profile_folder) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error("cannot make a pipe");
  socket_ = ends[0];
  process_ = start_chromium(profile_folder, ends[1]);
  close(ends[1]);
  const nlohmann::json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
  call("Runtime.enable", nlohmann::json::object());
  call("Emulation.setDeviceMetricsOverride",
       {{"width", 1366}, {"height", 768}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

// Chromium ends when its pipe is closed.
Browser::~Browser() {
  close(socket_);
  waitpid(process_, nullptr, 0);
}

nlohmann::json Browser::receive() {
  while (received_.find('\0') == std::string::npos) {
    pollfd waiting{socket_, POLLIN, 0};
    std::array<char, 4096> buffer{};
    const ssize_t count =
        poll(&waiting, 1, patience) > 0 ? read(socket_, buffer.data(), buffer.size()) : 0;
    if (count <= 0) throw std::runtime_error("chromium does not answer");
    received_.append(buffer.data(), count);
  }
  const std::size_t end = received_.find('\0');
  nlohmann::json message = nlohmann::json::parse(received_.substr(0, end));
  received_.erase(0, end + 1);
  return message;
}

nlohmann::json Browser::call(const std::string& method, const nlohmann::json& parameters) {
  nlohmann::json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string text = request.dump() + '\0';
  if (send(socket_, text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text))
    throw std::runtime_error("chromium does not listen");
  while (true) {
    nlohmann::json message = receive();
    if (message.contains("error") || message["method"] == "Runtime.exceptionThrown")
      throw std::runtime_error(message.dump());
    if (message["id"] == calls_) return message["result"];
  }
}

void Browser::open(const std::string& path) {
  call("Page.navigate", {{"url", "file://" + path}});
  wait_until("document.readyState === 'complete' && all('#page h1').length > 0");
}

std::string Browser::ask(const std::string& expression) {
  nlohmann::json reply =
      call("Runtime.evaluate",
           {{"expression", "{" + (script_helpers + ("String(" + expression)) + ")}"}});
  if (reply.contains("exceptionDetails")) throw std::runtime_error(reply.dump());
  return reply["result"]["value"];
}

void Browser::wait_until(const std::string& condition) {
  constexpr int pause = 10;
  for (int waited = 0; ask(condition) != "true"; waited += pause) {
    if (waited > patience / 10) throw std::runtime_error("never true: " + condition);
    std::this_thread::sleep_for(std::chrono::milliseconds(pause));
  }
}

std::string Browser::texts(const std::string& selector) {
  return ask("all(" + script_string(selector) + ").map(element => element.textContent).join('|')");
}

void Browser::press(const std::string& key) {
  nlohmann::json event{{"type", "keyDown"}, {"key", key}};
  if (key.size() == 1) event["text"] = key;
  if (key == "Enter") event["text"] = "\r";
  // The browser's own response to a key, such as moving the focus, needs its code.
  const std::map<std::string, int> codes{{"Tab", 9}, {"Enter", 13}, {" ", 32}, {"ArrowDown", 40}};
  if (const auto code = codes.find(key); code != codes.end())
    event["windowsVirtualKeyCode"] = code->second;
  call("Input.dispatchKeyEvent", event);
  event["type"] = "keyUp";
  call("Input.dispatchKeyEvent", event);
}

void Browser::tab_to(const std::string& selector) {
  constexpr int most_stops = 100;
  const std::string arrived = "document.activeElement.matches(" + script_string(selector) + ")";
  for (int stops = 0; ask(arrived) != "true"; ++stops) {
    if (stops == most_stops) throw std::runtime_error("the Tab key does not reach " + selector);
    press("Tab");
  }
}

void Browser::click(const std::string& selector) {
  const std::string element = "all(" + script_string(selector) + ")[0]";
  ask(element + ".scrollIntoView({block: 'nearest'})");
  const nlohmann::json box = nlohmann::json::parse(ask("JSON.stringify(box(" + element + "))"));
  const auto middle = [&](const char* low, const char* high) {
    return (box[low].get<double>() + box[high].get<double>()) / 2;
  };
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    call("Input.dispatchMouseEvent", {{"type", type},
                                      {"x", middle("left", "right")},
                                      {"y", middle("top", "bottom")},
                                      {"button", "left"},
                                      {"clickCount", 1}});
  }
}

}  // namespace settle
