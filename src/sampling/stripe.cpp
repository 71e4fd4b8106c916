#include "sampling/stripe.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/radix_sort.h"
#include "core/simd.h"
#include "sampling/cell_law.h"

namespace duase {
namespace {

// Few enough that a stripe is sorted within the processor's cache.
constexpr double kProposalsPerStripe = 1 << 14;
// But each stripe visits every pair of classes, which must stay a small part of its work.
constexpr double kProposalsPerClassPair = 8;
// Keeps the plan small even for a request that is about to be refused as too large.
constexpr double kMostStripes = 1 << 19;
constexpr std::size_t kStepsPerPoll = 1 << 16;
constexpr std::size_t kProposalsPerBatch = 128;
// Above this share of nonzero cells, visiting every cell is quicker than skipping and sorting.
constexpr double kDenseShare = 0.125;

bool is_drawn(const SamplingOptions& options, int sender, int receiver) {
  return sender == receiver ? options.loops : options.directed || sender < receiver;
}

void check_witnesses(const Model& model, const SamplingOptions& options, const SliceId& slice,
                     const NodeClass& senders, const NodeClass& receivers) {
  const CellLaw law(options);
  for (const int sender : senders.witnesses) {
    for (const int receiver : receivers.witnesses) {
      if (sender == receiver && !options.loops) continue;
      const double mean = model.mean(slice, sender, receiver);
      if (!law.allows(mean)) throw InvalidMean(slice.index, sender, receiver, mean);
    }
  }
}

// A stable sort by `field`, whose values lie in [first, last).
void sort_by(int DrawnCell::*field, int first, int last, std::vector<DrawnCell>& cells,
             std::vector<DrawnCell>& spare) {
  radix_sort(
      cells.size(), bits_for(last - first),
      [&](std::size_t at) { return static_cast<unsigned>(cells[at].*field - first); },
      [&](std::size_t at, std::size_t place) { spare[place] = cells[at]; },
      [&] { cells.swap(spare); });
}

// The members of a class that lie in [first, last).
struct Members {
  Members(const NodeClass& nodes, int first, int last) {
    const int* end = nodes.members.data() + nodes.members.size();
    begin = std::lower_bound(nodes.members.data(), end, first);
    size = std::lower_bound(begin, end, last) - begin;
  }

  const int* begin;
  std::int64_t size;
};

// Whether each class ends before the next begins, as when nodes are numbered by group. A sender's
// cells are then drawn in order.
bool are_consecutive(const std::vector<Members>& classes) {
  int last = -1;
  for (const Members& members : classes) {
    if (members.size == 0) continue;
    if (members.begin[0] < last) return false;
    last = members.begin[members.size - 1];
  }
  return true;
}

// A cell that is kept if its chance of not being zero is above `level`.
struct Proposal {
  int sender;
  int receiver;
  double level;
  double mean;
};

class StripeDrawer {
 public:
  StripeDrawer(const Model& model, const SamplingOptions& options, const Stripe& stripe,
               std::uint64_t seed, Executor& executor)
      : model_(model),
        options_(options),
        law_(options),
        stripe_(stripe),
        slice_(model.shape(), stripe.slice),
        engine_(seed),
        executor_(executor) {}

  std::vector<DrawnCell> draw() {
    if (is_dense()) return draw_every_cell();
    const int first_receiver = options_.directed ? 0 : stripe_.first;
    const int last_receiver = model_.shape().receivers;
    std::vector<Members> columns;
    for (const NodeClass& receivers : model_.receivers(slice_)) {
      columns.emplace_back(receivers, first_receiver, last_receiver);
    }
    cells_.reserve(static_cast<std::size_t>(1.1 * stripe_.expected_cells));
    const std::vector<NodeClass>& senders = model_.senders(slice_);
    for (std::size_t a = 0; a < senders.size(); ++a) {
      const Members rows(senders[a], stripe_.first, stripe_.last);
      for (std::size_t b = 0; rows.size > 0 && b < columns.size(); ++b) {
        draw_rectangle(rows, columns[b], model_.range(slice_, a, b));
      }
    }
    std::vector<DrawnCell> spare(cells_.size());
    if (!are_consecutive(columns)) {
      sort_by(&DrawnCell::receiver, first_receiver, last_receiver, cells_, spare);
    }
    sort_by(&DrawnCell::sender, stripe_.first, stripe_.last, cells_, spare);
    // Whichever buffer has no room to spare is kept.
    if (cells_.capacity() == cells_.size()) return std::move(cells_);
    std::copy(cells_.begin(), cells_.end(), spare.begin());
    return spare;
  }

 private:
  bool is_dense() const {
    const double cells =
        static_cast<double>(stripe_.last - stripe_.first) * model_.shape().receivers;
    return options_.clip && law_.is_binary() && stripe_.expected_cells > kDenseShare * cells;
  }

  // Each cell is written, and kept by moving on, so that no branch depends on the draw.
  std::vector<DrawnCell> draw_every_cell() {
    const int receivers = model_.shape().receivers;
    std::vector<double> means(receivers);
    std::vector<DrawnCell> row(receivers);
    cells_.reserve(static_cast<std::size_t>(1.1 * stripe_.expected_cells));
    Engine engine = engine_;
    for (int sender = stripe_.first; sender < stripe_.last; ++sender) {
      model_.row_means(slice_, sender, means);
      if (!options_.loops) means[sender] = 0;
      DrawnCell* next = row.data();
      for (int receiver = options_.directed ? 0 : sender; receiver < receivers; ++receiver) {
        *next = {sender, receiver, 1};
        next += static_cast<int>(uniform(engine) < means[receiver]);
      }
      cells_.insert(cells_.end(), row.data(), next);
    }
    return std::move(cells_);
  }

  // Proposes cells as if all had the highest mean, by geometric skips, and thins the proposals.
  void draw_rectangle(const Members& rows, const Members& columns, const MeanRange& range) {
    const double high = law_.clip(range.high);
    if (high == 0) return;
    const double mean_skip = 1 / law_.hazard(high);
    const double proposal_chance = law_.nonzero_chance(high);
    const bool is_uniform = range.low == range.high;
    const std::int64_t cells = rows.size * columns.size;
    // A count takes random numbers too, so its cell is settled before the next is proposed.
    const std::size_t batch = law_.is_binary() ? proposals_.size() : 1;
    std::size_t waiting = 0;
    for (std::int64_t cell = 0;; ++cell) {
      if (++steps_ % kStepsPerPoll == 0) executor_.poll();
      const double skip = exponential(engine_) * mean_skip;
      if (!(skip < static_cast<double>(cells - cell))) break;
      cell += static_cast<std::int64_t>(skip);
      // Dividing every time is cheaper than a mispredicted test for the end of a row.
      const int sender = rows.begin[cell / columns.size];
      const int receiver = columns.begin[cell % columns.size];
      if (!is_drawn(options_, sender, receiver)) continue;
      if (is_uniform) {
        keep(sender, receiver, high);
        continue;
      }
      proposals_[waiting++] = {sender, receiver, uniform(engine_) * proposal_chance, 0};
      if (waiting == batch) thin(std::exchange(waiting, 0));
    }
    thin(waiting);
  }

  // No branch depends on a mean until all are known, so the processor fetches many points at once.
  DUASE_INLINE void thin(std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) {
      Proposal& proposal = proposals_[at];
      proposal.mean = model_.mean(slice_, proposal.sender, proposal.receiver);
    }
    // That chance is at most the mean of the cell's sum.
    std::size_t likely = 0;
    for (std::size_t at = 0; at < count; ++at) {
      const Proposal& proposal = proposals_[at];
      if (!options_.clip && !law_.allows(proposal.mean)) {
        throw InvalidMean(slice_.index, proposal.sender, proposal.receiver, proposal.mean);
      }
      const bool is_likely = proposal.level < options_.draws * proposal.mean;
      proposals_[likely] = proposal;
      likely += static_cast<std::size_t>(is_likely);
    }
    for (std::size_t at = 0; at < likely; ++at) {
      const Proposal& proposal = proposals_[at];
      const double mean = law_.clip(proposal.mean);
      if (law_.is_below_nonzero_chance(proposal.level, mean)) {
        keep(proposal.sender, proposal.receiver, mean);
      }
    }
  }

  DUASE_INLINE void keep(int sender, int receiver, double mean) {
    // Written in place: copying a cell just built field by field stalls the processor.
    DrawnCell& drawn = cells_.emplace_back();
    drawn.sender = sender;
    drawn.receiver = receiver;
    drawn.count = law_.is_binary() ? 1 : law_.positive_count(mean, engine_);
  }

  const Model& model_;
  SamplingOptions options_;
  CellLaw law_;
  Stripe stripe_;
  SliceId slice_;
  Engine engine_;
  Executor& executor_;
  std::size_t steps_ = 0;
  std::array<Proposal, kProposalsPerBatch> proposals_{};
  std::vector<DrawnCell> cells_;
};

}  // namespace

std::vector<Stripe> plan_stripes(const Model& model, const SamplingOptions& options,
                                 const SliceId& slice, Executor& executor) {
  const CellLaw law(options);
  const std::vector<NodeClass>& senders = model.senders(slice);
  const std::vector<NodeClass>& receivers = model.receivers(slice);
  double proposals = 0;
  double expected = 0;
  for (std::size_t a = 0; a < senders.size(); ++a) {
    executor.poll();
    for (std::size_t b = 0; b < receivers.size(); ++b) {
      const MeanRange range = model.range(slice, a, b);
      if (!options.clip && !(law.allows(range.low) && law.allows(range.high))) {
        check_witnesses(model, options, slice, senders[a], receivers[b]);
      }
      const auto cells =
          static_cast<double>(senders[a].members.size() * receivers[b].members.size());
      proposals += cells * law.nonzero_chance(law.clip(range.high));
      expected += cells * law.nonzero_chance(law.clip(range.typical));
    }
  }
  const std::int64_t nodes = model.shape().senders;
  const auto class_pairs = static_cast<double>(senders.size() * receivers.size());
  const double wanted =
      proposals / std::max(kProposalsPerStripe, kProposalsPerClassPair * class_pairs);
  const double most = std::min(kMostStripes / static_cast<double>(model.shape().slices()),
                               static_cast<double>(nodes));
  const auto count = static_cast<std::int64_t>(std::ceil(std::min(wanted, most)));
  std::vector<Stripe> stripes;
  for (std::int64_t index = 0; index < count; ++index) {
    stripes.push_back({slice.index, static_cast<int>(nodes * index / count),
                       static_cast<int>(nodes * (index + 1) / count),
                       expected / static_cast<double>(count)});
  }
  return stripes;
}

std::vector<DrawnCell> draw_stripe(const Model& model, const SamplingOptions& options,
                                   const Stripe& stripe, std::uint64_t seed, std::size_t stream,
                                   Executor& executor) {
  // Scrambling the seed first keeps stream 1 of one seed apart from stream 0 of the next.
  return StripeDrawer(model, options, stripe, Engine(seed)() + stream, executor).draw();
}

}  // namespace duase
