#pragma once

#include <cstddef>
#include <vector>

#include "change/packed_slice.h"
#include "core/buffer.h"
#include "core/executor.h"

namespace duase {

// Whether two slices share, on average, fewer nodes than they have words. Their products are then
// found sooner from each node's own rows than by passing over the words of every pair.
bool seldom_share_nodes(const Positions& positions);

// The rows of packed slices, node by node. The positions must outlive it.
class NodeHistories {
 public:
  NodeHistories(const Positions& positions, const std::vector<PackedSlice>& slices,
                std::size_t width, Executor& executor);

  // For each slice A before B = `slice`, one after another: A'B, which is width x width, or else
  // its diagonal.
  std::vector<double> products_with_earlier(std::size_t slice, bool is_diagonal) const;

 private:
  const Positions& positions_;
  std::size_t width_;
  std::vector<std::size_t> starts_;  // of each node's rows
  Buffer<std::size_t> places_;       // of the positions' rows among those
  Buffer<int> slices_;
  Buffer<double> rows_;
};

}  // namespace duase
