#include "text/padded_numbers.h"

#include <atomic>
#include <fstream>
#include <vector>

#include "core/error.h"

namespace duase {
namespace {

constexpr std::size_t kPiece = std::size_t{1} << 18;
// A field's first byte is judged by two bytes before it and two after.
constexpr std::size_t kBefore = 2;
constexpr std::size_t kAfter = 2;

using Flag = unsigned char;

Flag is_digit(char byte) { return static_cast<unsigned char>(byte - '0') < 10; }

// Fixed in length and free of branches, so that compilers use vector instructions.
bool scan_piece(const char* text, char separator) {
  Flag found = 0;
  for (std::size_t at = 0; at < kPiece; ++at) {
    const char previous = text[at + 1];
    const char* field = text + at + kBefore;
    // Line breaks, padding, quotes and byte-order marks are all below '#' as signed bytes.
    const Flag is_gap = Flag{static_cast<signed char>(previous) < '#'};
    const Flag in_timestamp = Flag{previous == ' '} & is_digit(text[at]);
    const Flag starts = Flag{previous == separator} | (is_gap & (in_timestamp ^ 1U));
    const Flag padded = (Flag{field[0] == '0'} | Flag{field[0] == '+'}) & is_digit(field[1]);
    const Flag minus_zero = Flag{field[0] == '-'} & Flag{field[1] == '0'} & Flag{field[2] != '.'};
    found |= starts & (padded | minus_zero);
  }
  return found != 0;
}

}  // namespace

bool has_padded_numbers(const std::string& path, char separator, Executor& executor) {
  const std::streamoff size = std::ifstream(path, std::ios::binary | std::ios::ate).tellg();
  if (size < 0) throw Error("It cannot be opened.");
  std::atomic<bool> found{false};
  executor.for_ranges(static_cast<std::size_t>(size), kPiece, [&](std::size_t begin, std::size_t) {
    if (found) return;
    // Line breaks stand for whatever lies beyond the file's ends.
    std::vector<char> text(kBefore + kPiece + kAfter, '\n');
    const std::size_t missing = begin == 0 ? kBefore : 0;
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(begin + missing - kBefore));
    file.read(text.data() + missing, static_cast<std::streamsize>(text.size() - missing));
    if (file.gcount() == 0) throw Error("It changed while it was read.");
    if (scan_piece(text.data(), separator)) found = true;
  });
  return found;
}

}  // namespace duase
