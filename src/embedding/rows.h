#pragma once

#include <cstddef>
#include <cstdint>

namespace duase {

// A borrowed list of rows or columns of an unfolding.
struct Rows {
  const std::uint32_t* first;
  const std::uint32_t* last;

  const std::uint32_t* begin() const { return first; }
  const std::uint32_t* end() const { return last; }
  std::size_t size() const { return last - first; }
  std::size_t operator[](std::size_t index) const { return first[index]; }
};

}  // namespace duase
