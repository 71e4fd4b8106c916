#include "embedding/long_rows.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/error.h"

namespace duase {
namespace {

// A weighted cell costs about this many plain ones.
constexpr double kMostMeanCopies = 1.3;
constexpr std::size_t kMostChunkRows = 1 << 13;
constexpr std::size_t kChunksToShare = 32;
constexpr std::size_t kFewestChunkCells = 1 << 13;

bool has_small_counts(const NetworkView& network, Executor& executor) {
  const double limit = kMostMeanCopies * static_cast<double>(network.edges());
  if (network.weights == nullptr || network.largest_weight > limit || limit > INT32_MAX) {
    return false;
  }
  std::atomic<bool> are_counts{true};
  std::atomic<std::int64_t> total{0};
  executor.for_ranges(network.edges(), kEdgesPerTask, [&](std::size_t begin, std::size_t end) {
    if (!are_counts) return;
    run_vectorised([&](auto /*width*/) DUASE_INLINE {
      const double* const weights = network.weights;
      std::int64_t sum = 0;
      std::int64_t faults = 0;
      for_each_in_blocks(begin, end, [&](std::size_t edge) DUASE_INLINE {
        const auto count = static_cast<std::int32_t>(weights[edge]);
        sum += count;
        faults |= static_cast<std::int64_t>(count != weights[edge]) |
                  static_cast<std::int64_t>(count < 1);
      });
      if (faults != 0) are_counts = false;
      total += sum;
    });
  });
  return are_counts && static_cast<double>(total) <= limit;
}

// Writes a run for each of the rows, shortest first. The processor then foresees where the loop
// over each one ends.
void list_runs_by_length(Range rows, const std::size_t* lengths, Run* runs) {
  // Beyond this, one wrongly foreseen branch is little beside the run.
  constexpr std::size_t kLongest = 64;
  const auto rank = [&](std::size_t row) { return std::min(lengths[row], std::size_t{kLongest}); };
  std::array<std::size_t, kLongest + 2> next{};
  for (std::size_t row = rows.begin; row < rows.end; ++row) ++next[rank(row) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    runs[next[rank(row)]++] = {static_cast<std::uint32_t>(row),
                               static_cast<std::uint32_t>(lengths[row])};
  }
}

// Rows of one block, which one task sorts.
struct Task {
  int block;
  Range rows;
};

class Sorter {
 public:
  Sorter(const NetworkView& network, const ActiveSides& active, Side side, std::size_t step,
         Executor& executor)
      : network_(network),
        active_(active),
        side_(side),
        step_(step),
        executor_(executor),
        repeats_(has_small_counts(network, executor)),
        places_(active[side].size()) {}

  LongRows sort() {
    const std::vector<Task> tasks = list_tasks();
    std::vector<std::size_t> starts(tasks.size() + 1);
    executor_.for_each(tasks.size(), [&](std::size_t at) { starts[at + 1] = measure(tasks[at]); });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    const std::size_t cells = starts.back();
    rows_.runs = Buffer<Run>(active_[side_].size());
    rows_.cells = Buffer<std::uint32_t>(cells + LongRows::kCellsAhead);
    std::fill_n(&rows_.cells[cells], LongRows::kCellsAhead, 0);
    if (network_.weights != nullptr && !repeats_) rows_.weights = Buffer<double>(cells);
    std::vector<std::vector<LongRows::Chunk>> chunks(tasks.size());
    executor_.for_each(tasks.size(), [&](std::size_t at) {
      chunks[at] = lay_out(tasks[at].rows, starts[at]);
      fill(tasks[at]);
    });
    for (const auto& own : chunks) rows_.chunks.insert(rows_.chunks.end(), own.begin(), own.end());
    return std::move(rows_);
  }

 private:
  // Edges are in the order of their senders, so only a block of those can be shared out.
  std::vector<Task> list_tasks() const {
    const ActiveSet& set = active_[side_];
    std::vector<Task> tasks;
    for (int block = 0; block < set.blocks; ++block) {
      const std::size_t end = set.block_end(block);
      const std::size_t step = side_ == kLeft ? kMostChunkRows : end;
      for (std::size_t row = set.block_begin(block); row < end; row += step) {
        tasks.push_back({block, {row, std::min(end, row + step)}});
      }
    }
    return tasks;
  }

  // Calls visit(edges, own ends, own positions, other ends, other block) for each slice.
  template <typename Visit>
  void for_each_slice(const Task& task, const Visit& visit) const {
    const bool is_left = side_ == kLeft;
    const ActiveSet& set = active_[side_];
    const int* const ends = is_left ? network_.from : network_.to;
    const auto node = [&](std::size_t row) { return static_cast<int>(set.ids[row] % set.nodes); };
    for (int other = 0; other < active_[opposite(side_)].blocks; ++other) {
      const std::size_t slice = is_left ? network_.shape.slice(task.block, other)
                                        : network_.shape.slice(other, task.block);
      const int* first = ends + network_.begin(slice);
      const int* last = ends + network_.end(slice);
      if (is_left) {
        first = std::upper_bound(first, last, node(task.rows.begin));
        last = std::upper_bound(first, last, node(task.rows.end - 1) + 1);
      }
      const Range edges{static_cast<std::size_t>(first - ends),
                        static_cast<std::size_t>(last - ends)};
      set.block_positions(task.block).specialise([&](const auto& positions) DUASE_INLINE {
        visit(edges, other, [&, ends](std::size_t edge) { return positions[ends[edge] - 1]; });
      });
      if (edges.size() > kFewestChunkCells) executor_.poll();
    }
  }

  // Sets the places to the rows' lengths, and returns their sum.
  std::size_t measure(const Task& task) const {
    std::size_t* const lengths = places_.data();
    std::fill(lengths + task.rows.begin, lengths + task.rows.end, 0);
    const double* const weights = network_.weights;
    for_each_slice(task, [&](Range edges, int /*other*/, const auto& row_of) {
      with_constant(repeats_, [&](auto repeats) {
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge) {
          lengths[row_of(edge)] += repeats ? static_cast<std::int32_t>(weights[edge]) : 1;
        }
      });
    });
    return std::accumulate(lengths + task.rows.begin, lengths + task.rows.end, std::size_t{0});
  }

  // Cuts the rows into chunks, and sets the places to their first cells.
  std::vector<LongRows::Chunk> lay_out(Range rows, std::size_t cell) const {
    const std::size_t most_cells = std::max(kFewestChunkCells, network_.edges() / kChunksToShare);
    std::size_t* const places = places_.data();
    Run* const runs = rows_.runs.data();
    std::vector<LongRows::Chunk> chunks;
    for (std::size_t begin = rows.begin, end = begin; begin < rows.end; begin = end) {
      const std::size_t limit = std::min(rows.end, begin + kMostChunkRows);
      std::size_t lone = 0;
      for (std::size_t cells = 0; end < limit && cells < most_cells; cells += places[end++]) {
        lone += places[end] == 1 ? 1 : 0;
      }
      list_runs_by_length({begin, end}, places, runs + begin);
      const std::size_t first = cell;
      for (std::size_t run = begin; run < end; cell += runs[run++].length) {
        places[runs[run].row] = cell;
      }
      chunks.push_back(
          {{{begin, end}, {first, cell}}, {{begin + lone, end}, {first + lone, cell}}});
    }
    return chunks;
  }

  void fill(const Task& task) const {
    std::size_t* const places = places_.data();
    std::uint32_t* const cells = rows_.cells.data();
    double* const cell_weights = rows_.weights.data();
    const double* const weights = network_.weights;
    const std::size_t step = step_;
    const int* const ends = side_ == kLeft ? network_.to : network_.from;
    for_each_slice(task, [&](Range edges, int other, const auto& row_of) {
      active_[opposite(side_)].block_positions(other).specialise([&](const auto& positions) {
        with_constant(repeats_, [&](auto repeats) {
          for (std::size_t edge = edges.begin; edge < edges.end; ++edge) {
            const auto across = static_cast<std::uint32_t>(step * positions[ends[edge] - 1]);
            std::size_t& next = places[row_of(edge)];
            std::size_t place = next;
            if (!repeats && cell_weights != nullptr) cell_weights[place] = weights[edge];
            cells[place++] = across;
            if constexpr (repeats) {
              for (auto left = static_cast<int>(weights[edge]); left > 1; --left) {
                cells[place++] = across;
              }
            }
            next = place;
          }
        });
      });
    });
  }

  const NetworkView& network_;
  const ActiveSides& active_;
  Side side_;
  std::size_t step_;
  Executor& executor_;
  bool repeats_;
  Buffer<std::size_t> places_;  // for each row, its length and then its next cell
  LongRows rows_;
};

}  // namespace

LongRows sort_long_rows(const NetworkView& network, const ActiveSides& active, Side side,
                        std::size_t step, Executor& executor) {
  if (step * active[opposite(side)].size() > UINT32_MAX) {
    throw Error("Both sides of the unfolding have over a billion rows. Use fewer nodes or slices.");
  }
  return Sorter(network, active, side, step, executor).sort();
}

}  // namespace duase
