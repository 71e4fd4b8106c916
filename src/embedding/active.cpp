#include "embedding/active.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/error.h"

namespace duase {
namespace {

// With more ids than this for each edge, a table of them all costs more than short searches.
constexpr std::size_t kMostTableIdsPerEdge = 8;

ActiveSet empty_set(int nodes, int blocks) {
  ActiveSet set{nodes, blocks, {}, {0}, {}};
  if (set.id_count() > INT32_MAX) {
    throw Error("The unfolding has more than 2^31 rows or columns. Use fewer nodes or slices.");
  }
  return set;
}

std::vector<std::uint32_t> active_ids(const NetworkView& network, Side side, int block,
                                      Executor& executor) {
  const Shape& shape = network.shape;
  const std::size_t nodes = side == kLeft ? shape.senders : shape.receivers;
  const int* const ends = side == kLeft ? network.from : network.to;
  std::vector<std::uint8_t> marks(nodes + sizeof(std::uint64_t));
  std::uint8_t* const marked = marks.data();
  for (int other = 0; other < (side == kLeft ? shape.times : shape.layers); ++other) {
    executor.poll();
    const std::size_t slice = side == kLeft ? shape.slice(block, other) : shape.slice(other, block);
    const std::size_t end = network.end(slice);
    // In a dense network, the first slices of a block mark all of its nodes.
    if (end - network.begin(slice) > nodes / 8 && std::memchr(marked, 0, nodes) == nullptr) break;
#pragma GCC unroll 8
    for (std::size_t edge = network.begin(slice); edge < end; ++edge) marked[ends[edge] - 1] = 1;
  }
  // The last id to be written at a position is the active one, so that no branch is guessed.
  const Buffer<std::uint32_t> ids(nodes + 1);
  std::size_t count = 0;
  for (std::size_t first = 0; first < nodes; first += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, marked + first, sizeof word);
    if (word == 0) continue;
#pragma GCC unroll 8
    for (std::size_t offset = 0; offset < sizeof word; ++offset) {
      ids[count] = static_cast<std::uint32_t>(first + offset + nodes * block);
      count += marked[first + offset];
    }
  }
  return {ids.data(), ids.data() + count};
}

void fill_table(ActiveSet& set, std::size_t edges) {
  if (set.id_count() > kMostTableIdsPerEdge * edges) {
    while (set.id_count() >> set.bucket_bits > set.size()) ++set.bucket_bits;
  }
  set.table.resize((set.id_count() >> set.bucket_bits) + 2);
  for (const std::size_t id : set.ids) ++set.table[(id >> set.bucket_bits) + 1];
  std::partial_sum(set.table.begin(), set.table.end(), set.table.begin());
}

}  // namespace

void ActiveSet::describe(double* offsets, int* row_nodes) const {
  std::copy(starts.begin(), starts.end(), offsets);
  for (int block = 0; block < blocks; ++block) {
    for (std::size_t row = block_begin(block); row < block_end(block); ++row) {
      row_nodes[row] = static_cast<int>(ids[row]) - nodes * block + 1;
    }
  }
}

void for_each_block(const NetworkView& network, Executor& executor,
                    const std::function<void(Side, int, int)>& visit) {
  const Shape& shape = network.shape;
  executor.for_each(static_cast<std::size_t>(shape.layers) + shape.times, [&](std::size_t task) {
    const bool is_layer = task < static_cast<std::size_t>(shape.layers);
    const int block = static_cast<int>(is_layer ? task : task - shape.layers);
    for (int other = 0; other < (is_layer ? shape.times : shape.layers); ++other) {
      is_layer ? visit(kLeft, block, other) : visit(kRight, other, block);
      executor.poll();
    }
  });
}

ActiveSides find_active(const NetworkView& network, Executor& executor) {
  const Shape& shape = network.shape;
  ActiveSides sides{empty_set(shape.senders, shape.layers),
                    empty_set(shape.receivers, shape.times)};
  const std::size_t layers = shape.layers;
  std::vector<std::vector<std::uint32_t>> found(layers + shape.times);
  executor.for_each(found.size(), [&](std::size_t task) {
    const Side side = task < layers ? kLeft : kRight;
    found[task] = active_ids(network, side, static_cast<int>(task - side * layers), executor);
  });
  executor.for_each(2, [&](std::size_t side) {
    ActiveSet& set = sides[side];
    const std::vector<std::uint32_t>* const blocks = &found[side * layers];
    for (int block = 0; block < set.blocks; ++block) {
      set.starts.push_back(set.starts.back() + blocks[block].size());
    }
    set.ids.reserve(set.starts.back());
    for (int block = 0; block < set.blocks; ++block) {
      set.ids.insert(set.ids.end(), blocks[block].begin(), blocks[block].end());
    }
    fill_table(set, network.edges());
  });
  return sides;
}

ActiveSet active_set(int nodes, int blocks, std::vector<std::uint32_t> ids, std::size_t edges) {
  ActiveSet set = empty_set(nodes, blocks);
  set.ids = std::move(ids);
  for (std::size_t block = 1; block <= static_cast<std::size_t>(blocks); ++block) {
    const auto end = std::lower_bound(set.ids.begin(), set.ids.end(), nodes * block);
    set.starts.push_back(end - set.ids.begin());
  }
  fill_table(set, edges);
  return set;
}

ActiveSet all_active(int nodes, int blocks) {
  ActiveSet set = empty_set(nodes, blocks);
  set.ids.resize(set.id_count());
  std::iota(set.ids.begin(), set.ids.end(), 0);
  for (int block = 0; block < blocks; ++block) set.starts.push_back(set.starts.back() + nodes);
  fill_table(set, set.size());
  return set;
}

}  // namespace duase
