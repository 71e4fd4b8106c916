#include "text/plain_text.h"

#include <algorithm>
#include <string>

namespace duase {

bool is_plain_text(std::string_view text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"'; };
  return !text.empty() && text.front() != ' ' && text.back() != ' ' &&
         std::all_of(text.begin(), text.end(), is_plain);
}

std::size_t caseless_hash(std::string_view text) {
  if (!text.empty() && text.back() == '.') text.remove_suffix(1);
  std::string folded(text);
  for (char& byte : folded) byte = static_cast<char>(byte | ' ');  // the bit of the lower case
  return std::hash<std::string>()(folded);
}

}  // namespace duase
