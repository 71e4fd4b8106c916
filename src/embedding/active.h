#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/simd.h"
#include "network/network.h"
#include "svd/operator.h"

namespace duase {

// Of rows, columns, edges or cells.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
};

// For each node, how many active rows come before its row in one block.
struct BlockPositions {
  const std::uint32_t* table;
  const std::uint32_t* ids;
  unsigned bucket_bits;
  std::size_t first_id;

  std::size_t operator[](std::size_t node) const {
    const std::size_t id = first_id + node;
    if (bucket_bits == 0) return table[id];
    // As std::lower_bound(), whose branches would be mispredicted half the time.
    const std::uint32_t* const bucket = table + (id >> bucket_bits);
    std::size_t low = bucket[0];
    for (std::size_t count = bucket[1] - low; count > 0; count /= 2) {
      low += (count - count / 2) * static_cast<std::size_t>(ids[low + count / 2] < id);
    }
    return low;
  }

  // Calls loop(positions) with this or, if that will do, a plain array, which keeps a loop tight.
  template <typename Loop>
  DUASE_INLINE void specialise(const Loop& loop) const {
    bucket_bits == 0 ? loop(table + first_id) : loop(*this);
  }
};

// The rows or columns of an unfolding that hold an edge. Real networks leave most of them empty,
// and the solver never sees those. Row (node i, block b) has the id i + nodes * b.
struct ActiveSet {
  int nodes = 0;
  int blocks = 0;
  std::vector<std::uint32_t> ids;   // ascending
  std::vector<std::size_t> starts;  // of each block among them, and the end of the last
  // For each bucket of 2^bucket_bits ids, how many active ids are below it.
  std::vector<std::uint32_t> table;
  unsigned bucket_bits = 0;

  std::size_t size() const { return ids.size(); }
  // Of all rows, active or not.
  std::size_t id_count() const { return static_cast<std::size_t>(nodes) * blocks; }
  // The block that an active row lies in, and where a block's active rows begin and end.
  int block(std::size_t position) const { return static_cast<int>(ids[position] / nodes); }
  std::size_t block_begin(int block) const { return starts[block]; }
  std::size_t block_end(int block) const { return starts[block + 1]; }
  BlockPositions block_positions(int block) const {
    return {table.data(), ids.data(), bucket_bits, static_cast<std::size_t>(nodes) * block};
  }
  // Writes the `offsets` and `row_nodes` of Positions.
  void describe(double* offsets, int* row_nodes) const;
};

using ActiveSides = std::array<ActiveSet, 2>;

// Calls visit(side, layer, time) for each slice and both sides. One task has all of a layer for
// kLeft, or all of a time for kRight, so it alone writes to that block's rows or columns.
void for_each_block(const NetworkView& network, Executor& executor,
                    const std::function<void(Side, int, int)>& visit);

ActiveSides find_active(const NetworkView& network, Executor& executor);

// Of ascending `ids`, in an unfolding with so many `edges`.
ActiveSet active_set(int nodes, int blocks, std::vector<std::uint32_t> ids, std::size_t edges);

ActiveSet all_active(int nodes, int blocks);

}  // namespace duase
