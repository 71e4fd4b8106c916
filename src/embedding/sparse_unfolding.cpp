// A sparse unfolding is held as the rows of its long side. The Gram product is then one pass: a row
// gathers its sum from the short side and at once scatters it back, to cache lines that it has just
// fetched. Each part of the rows adds to a short panel of its own, so every sum has a fixed order.
#include <algorithm>

#include "embedding/long_rows.h"
#include "embedding/unfolding.h"
#include "svd/gram.h"

namespace duase {
namespace {

constexpr std::size_t kMostParts = 64;
// A part's panel costs about as much to set up and add as two cells for each of its rows.
constexpr std::size_t kCellsPerShortRowToSplit = 2;
constexpr std::size_t kCellsPerShortRowAndPart = 16;
constexpr std::size_t kFewestCellsPerPart = 1 << 15;
// In a panel that is near the processor, asking for rows ahead costs more than it saves.
constexpr std::size_t kMostDoublesInCache = 1 << 19;

enum class Pass { kGather, kScatter, kBoth };

// A cell holds its short row times 2 kLanes, which is where that row starts in a panel for
// Pass::kBoth. In the other passes the rows are half as far apart.
template <int kLanes, Pass kPass, bool kWeighted, bool kFetchesAhead>
DUASE_INLINE inline void multiply_rows(const Run* run, const Run* end, const std::uint32_t* cells,
                                       const double* weights, const double* source,
                                       double* target) {
  constexpr std::size_t kGroup = 4;
  constexpr std::size_t kRowsAhead = 128;
  constexpr std::size_t kCellsPerLine = 16;
  const auto place = [&](std::size_t cell) DUASE_INLINE {
    return std::size_t{cells[cell]} / (kPass == Pass::kBoth ? 1 : 2);
  };
  const auto weight = [&](std::size_t cell) DUASE_INLINE { return kWeighted ? weights[cell] : 1; };
  const auto fetch_ahead = [&](const double* panel, std::size_t cell) DUASE_INLINE {
    if constexpr (kFetchesAhead) __builtin_prefetch(panel + place(cell + kRowsAhead));
  };
  for (; run < end; ++run) {
    const std::size_t length = run->length;
    const std::size_t row = std::size_t{kLanes} * run->row;
    // Cells that are asked for in this way do not push the panel out of the outer caches.
    for (std::size_t cell = 0; kFetchesAhead && cell < length; cell += kCellsPerLine) {
      __builtin_prefetch(cells + cell + LongRows::kCellsAhead, 0, 0);
    }
    Vector<kLanes> sums[kGroup] = {};
    const auto for_each_cell = [&](const auto& visit) DUASE_INLINE {
      std::size_t cell = 0;
      for (; cell + kGroup <= length; cell += kGroup) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < kGroup; ++i) visit(cell + i, sums[i]);
      }
      for (; cell < length; ++cell) visit(cell, sums[0]);
    };
    Vector<kLanes> total;
    if constexpr (kPass == Pass::kScatter) {
      load(total, source + row);
    } else {
      for_each_cell([&](std::size_t cell, Vector<kLanes>& sum) DUASE_INLINE {
        fetch_ahead(source, cell);
        Vector<kLanes> term;
        load(term, source + place(cell));
        sum += weight(cell) * term;
      });
      total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    if constexpr (kPass == Pass::kGather) {
      store(total, target + row);
    } else {
      for_each_cell([&](std::size_t cell, Vector<kLanes>& /*sum*/) DUASE_INLINE {
        if constexpr (kPass == Pass::kScatter) fetch_ahead(target, cell);
        add_to(target + place(cell), weight(cell) * total);
      });
    }
    cells += length;
    if constexpr (kWeighted) weights += length;
  }
}

class SparseUnfolding : public Unfolding {
 public:
  SparseUnfolding(const NetworkView& network, const ActiveSides& active, const Layout& layout,
                  Executor& executor)
      : Unfolding(network, active, layout),
        short_rows_(size(short_side())),
        rows_(sort_long_rows(network, active, opposite(short_side()), step(), executor)) {
    set_lone_cells_aside();
    parts_ = lay_out_parts(&LongRows::Chunk::all);
    gram_parts_ = lay_out_parts(&LongRows::Chunk::shared);
    panels_ = Panel(parts_.size() * panel_length());
  }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    if (onto != short_side()) {
      executor.for_each(rows_.chunks.size(), [&](std::size_t chunk) {
        multiply_stretch<Pass::kGather>(rows_.chunks[chunk].all, x, y);
      });
      return;
    }
    executor.for_each(parts_.size(), [&](std::size_t part) {
      std::fill_n(panel(part), lanes() * short_rows_, 0.0);
      for (std::size_t chunk = parts_[part].begin; chunk < parts_[part].end; ++chunk) {
        multiply_stretch<Pass::kScatter>(rows_.chunks[chunk].all, x, panel(part));
        executor.poll();
      }
    });
    add_panels(parts_.size(), 0, lanes(), nullptr, y, executor);
  }

  // A part's panel holds each row of x beside that row of its product, in one cache line.
  void multiply_twice(const double* x, double* /*between*/, double* y,
                      Executor& executor) const override {
    executor.for_each(gram_parts_.size(), [&](std::size_t part) {
      double* const both = panel(part);
      with_lanes(lanes(), [&](auto width) DUASE_INLINE {
        for (std::size_t row = 0, rows = short_rows_; row < rows; ++row) {
          Vector<width> values;
          load(values, x + width * row);
          store(values, both + 2 * width * row);
          store(Vector<width>{}, both + 2 * width * row + width);
        }
      });
      for (std::size_t chunk = gram_parts_[part].begin; chunk < gram_parts_[part].end; ++chunk) {
        multiply_stretch<Pass::kBoth>(rows_.chunks[chunk].shared, both, both + lanes());
        executor.poll();
      }
    });
    add_panels(gram_parts_.size(), lanes(), step(), x, y, executor);
  }

  // Scales that are applied around each product would part the Gram product's one pass in two.
  bool rescale(const SideValues& scales, Executor& executor) override {
    const bool had_weights = rows_.weights.data() != nullptr;
    if (!had_weights) rows_.weights = Buffer<double>(rows_.chunks.back().all.cells.end);
    executor.for_each(rows_.chunks.size(), [&](std::size_t chunk) {
      const LongRows::Stretch& stretch = rows_.chunks[chunk].all;
      const std::vector<double>& short_scales = scales[short_side()];
      const std::vector<double>& long_scales = scales[opposite(short_side())];
      std::size_t cell = stretch.cells.begin;
      for (std::size_t at = stretch.runs.begin; at < stretch.runs.end; ++at) {
        const Run run = rows_.runs[at];
        for (const std::size_t end = cell + run.length; cell < end; ++cell) {
          const double weight = had_weights ? rows_.weights[cell] : 1;
          rows_.weights[cell] = weight * long_scales[run.row] * short_scales[short_row(cell)];
        }
      }
    });
    set_magnitude(1);
    set_lone_cells_aside();
    return true;
  }

 private:
  std::size_t short_row(std::size_t cell) const {
    return rows_.cells[cell] >> static_cast<unsigned>(__builtin_ctzll(step()));
  }
  std::size_t step() const { return std::size_t{2} * lanes(); }
  std::size_t panel_length() const {
    return divide_up(step() * short_rows_, kWidestVector) * kWidestVector;
  }
  double* panel(std::size_t part) const { return &panels_[part * panel_length()]; }

  // A cell that is alone in its long row adds only to the diagonal of the Gram matrix.
  void set_lone_cells_aside() {
    lone_squares_.assign(short_rows_, 0);
    const double* const weights = rows_.weights.data();
    const double scale = 1 / magnitude();
    for (const LongRows::Chunk& chunk : rows_.chunks) {
      for (std::size_t cell = chunk.all.cells.begin; cell < chunk.shared.cells.begin; ++cell) {
        const double weight = weights != nullptr ? weights[cell] : 1;
        lone_squares_[short_row(cell)] += weight * (weight * scale);
      }
    }
  }

  // Parts of about equal work, a power of two in number, which threads can share evenly.
  std::vector<Range> lay_out_parts(LongRows::Stretch LongRows::Chunk::*work) const {
    std::size_t cells = 0;
    for (const LongRows::Chunk& chunk : rows_.chunks) cells += (chunk.*work).cells.size();
    const std::size_t affordable =
        std::max<std::size_t>(cells / (kCellsPerShortRowAndPart * short_rows_),
                              cells >= kCellsPerShortRowToSplit * short_rows_ ? 2 : 1);
    const std::size_t count =
        power_of_two_up_to(std::min({affordable, cells / kFewestCellsPerPart, kMostParts}));
    std::vector<Range> parts;
    std::size_t chunk = 0;
    for (std::size_t part = 1, done = 0; part <= count; ++part) {
      const std::size_t first = chunk;
      for (; chunk < rows_.chunks.size(); ++chunk) {
        const std::size_t own = (rows_.chunks[chunk].*work).cells.size();
        if (done + own / 2 > cells * part / count) break;
        done += own;
      }
      parts.push_back({first, chunk});
    }
    return parts;
  }

  template <Pass kPass>
  void multiply_stretch(const LongRows::Stretch& stretch, const double* source,
                        double* target) const {
    const double* const weights = rows_.weights.data();
    with_constant(weights != nullptr, [&](auto is_weighted) {
      with_constant(panel_length() > kMostDoublesInCache, [&](auto fetches_ahead) {
        with_lanes(lanes(), [&](auto width) DUASE_INLINE {
          multiply_rows<width, kPass, is_weighted, fetches_ahead>(
              rows_.runs.data() + stretch.runs.begin, rows_.runs.data() + stretch.runs.end,
              rows_.cells.data() + stretch.cells.begin,
              is_weighted ? weights + stretch.cells.begin : nullptr, source, target);
        });
      });
    });
  }

  // Row r of each panel is at `offset` + `stride` r. The lone cells add their share of `x`, if any.
  void add_panels(std::size_t parts, std::size_t offset, std::size_t stride, const double* x,
                  double* y, Executor& executor) const {
    executor.for_ranges(short_rows_, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
      with_lanes(lanes(), [&](auto width) DUASE_INLINE {
        const double scale = magnitude();
        const double* const squares = lone_squares_.data();
        const double* const first = panel(0) + offset;
        const std::size_t length = panel_length();
        for (std::size_t row = begin; row < end; ++row) {
          Vector<width> sum = {};
          if (x != nullptr) load(sum, x + width * row);
          sum = (sum * scale) * squares[row];
          for (std::size_t part = 0; part < parts; ++part) {
            Vector<width> term;
            load(term, first + part * length + stride * row);
            sum += term;
          }
          store(sum, y + width * row);
        }
      });
    });
  }

  std::size_t short_rows_;
  LongRows rows_;
  std::vector<double> lone_squares_;  // for each short row, over magnitude()
  std::vector<Range> parts_;          // of the chunks
  std::vector<Range> gram_parts_;     // no more of them, as the Gram product skips the lone cells
  Panel panels_;
};

}  // namespace

std::unique_ptr<Operator> sparse_unfolding(const NetworkView& network, const ActiveSides& active,
                                           const Layout& layout, Executor& executor) {
  return std::make_unique<SparseUnfolding>(network, active, layout, executor);
}

}  // namespace duase
