#pragma once

#include <vector>

#include "embedding/active.h"
#include "embedding/runs.h"

namespace duase {

// The cells of an unfolding, listed by the rows of one side. Within a chunk, the shortest rows
// come first.
struct LongRows {
  // `cells` can be read this far past the last.
  static constexpr std::size_t kCellsAhead = 400;

  struct Stretch {
    Range runs;
    Range cells;
  };
  struct Chunk {
    Stretch all;
    Stretch shared;  // the rows of more than one cell, which come last
  };

  std::vector<Chunk> chunks;
  Buffer<Run> runs;
  Buffer<std::uint32_t> cells;  // each one's row on the other side, times a `step`
  // Empty where all are 1. Counts that are nearly all 1 are held as repeated cells, which is a
  // third of the memory to read.
  Buffer<double> weights;
};

LongRows sort_long_rows(const NetworkView& network, const ActiveSides& active, Side side,
                        std::size_t step, Executor& executor);

}  // namespace duase
