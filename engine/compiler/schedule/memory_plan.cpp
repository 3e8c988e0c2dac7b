#include "engine/compiler/schedule/memory_plan.hpp"

#include <algorithm>
#include <set>

#include "engine/model/formula/differentiation.hpp"
#include "engine/model/formula/operations.hpp"

namespace spinodal {
namespace {

using Step = Schedule::Step;

/// Hands out the lowest slot that is free.
template <typename Item>
class Slots {
public:
    Slots(const std::vector<Step>& steps, std::map<Item, int>& slots, int& count)
        : steps_(steps), slots_(slots), count_(count) {}

    /// What one phase needs of another is never free again.
    void use(const Item& item, std::size_t made_in, std::size_t step) {
        last_uses_[item] =
            std::max(last_uses_[item], steps_[made_in].phase == steps_[step].phase ? step : steps_.size());
    }

    /// A solve comes back to its phases later, and then overwrites the slots that they have freed.
    void take(const Item& item) {
        const bool lasts = last_uses_.contains(item) && last_uses_.at(item) == steps_.size();
        slots_[item] = lasts || free_.empty() ? count_++ : free_.extract(free_.begin()).value();
    }

    void release_after(std::size_t step) {
        for (const auto& [item, last] : last_uses_) {
            if (last == step) free_.insert(slots_.at(item));
        }
    }

private:
    const std::vector<Step>& steps_;
    std::map<Item, int>& slots_;
    int& count_;
    std::map<Item, std::size_t> last_uses_;
    std::set<int> free_;
};

std::vector<Expression> roots_of(const Step& step) {
    std::vector<Expression> roots = step.loads;
    for (const std::vector<Expression>& list : {outputs_of(step), step.locals})
        roots.insert(roots.end(), list.begin(), list.end());
    return roots;
}

bool is_worth_keeping(Expression node) {
    return node.node().op > Op::nonlocal && operation(node.node().op).is_slow &&
           graph_of(node).depends(node, on_cell);
}

void plan_cells(Schedule& schedule) {
    std::vector<Step>& steps = schedule.steps;
    Slots<Expression> slots(steps, schedule.cell_slots, schedule.cell_slot_count);
    std::map<Expression, std::size_t> makers;
    const auto share = [&](Expression node, std::size_t user) {
        std::vector<Expression>& stores = steps[makers.at(node)].stores;
        if (std::ranges::count(stores, node) == 0) stores.push_back(node);
        slots.use(node, makers.at(node), user);
    };
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for (std::vector<Expression>* list : {&steps[i].stores, &steps[i].locals})
            std::erase_if(*list, [&](Expression node) { return makers.contains(node); });
        const auto is_leaf = [&](Expression node) { return is_atom(node) || makers.contains(node); };
        for (const Expression node : nodes_under(roots_of(steps[i]), is_leaf)) {
            if (makers.contains(node)) {
                steps[i].reads.push_back(node);
                share(node, i);
                continue;
            }
            if (is_operator(node, Operator::shift) && makers.contains(node.a()) && makers[node.a()] < i)
                share(node.a(), i);
            if (is_operator(node, Operator::load) || is_worth_keeping(node) ||
                std::ranges::count(steps[i].stores, node) + std::ranges::count(steps[i].locals, node) > 0)
                makers[node] = i;
        }
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for (const Expression node : steps[i].stores) slots.take(node);
        slots.release_after(i);
    }
}

void plan_modes(Schedule& schedule) {
    const std::vector<Step>& steps = schedule.steps;
    Slots<Schedule::Transform> slots(steps, schedule.mode_slots, schedule.mode_slot_count);
    std::map<Schedule::Transform, std::size_t> makers;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        std::vector<int> read = steps[i].spectra;
        std::ranges::transform(steps[i].loads, std::back_inserter(read), detail_of);
        for (const int spectrum : read) {
            for (const auto& [source, weight] : schedule.spectra[spectrum].weights) {
                if (!is_given(source)) slots.use(source, makers.at(source), i);
            }
        }
        for (const Schedule::Transform& transform : steps[i].transforms) makers[transform] = i;
    }
    // A pass has read all its spectra before it writes any.
    for (std::size_t i = 0; i < steps.size(); ++i) {
        slots.release_after(i);
        for (const Schedule::Transform& transform : steps[i].transforms) slots.take(transform);
    }
}

}  // namespace

void plan_memory(Schedule& schedule) {
    plan_cells(schedule);
    plan_modes(schedule);
    for (const Step& step : schedule.steps) {
        for (int slot = schedule.total_slot_count; const Expression total : step.totals)
            schedule.total_slots[total] = slot++;
        if (!step.totals.empty()) schedule.total_slot_count += 4;
    }
}

}  // namespace spinodal
