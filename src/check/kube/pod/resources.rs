//! Checks the resource requests, limits and claims of a pod and its containers.

use std::collections::{HashMap, HashSet};

use crate::check::kube::refusals::Refusals;
use crate::model::kube::syntax::quantity;
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::resources::{Amounts, Claim, Resource, Resources};
use crate::model::view::Text;

pub fn check_amounts(pod: Pod, refusals: &mut Refusals) {
    for container in pod.all_containers() {
        let owner = format!("container `{}`", container.name());
        check_resources(container.resources(), &owner, refusals);
    }
    check_resources(pod.resources(), "the pod", refusals);

    check_each_amount(pod.overhead(), refusals);
    check_huge_pages_have_cpu_or_memory(&[pod.overhead()], refusals);
}

fn check_resources(resources: Resources, owner: &str, refusals: &mut Refusals) {
    let requests = resources.requests();
    let limits = resources.limits();
    check_each_amount(requests, refusals);
    check_each_amount(limits, refusals);
    check_huge_pages_have_cpu_or_memory(&[requests, limits], refusals);

    for (name, request) in requests.iter() {
        let limit = limits.at(name);
        match Resource::named(name) {
            Some(Resource::Shared) if limit.is_set() && size(request) > size(limit).max(0) => {
                let fault =
                    format!("{owner} requests {request} of `{name}`, over its limit of {limit}");
                refusals.add(request, fault, fix_for_excess(name, limit));
            }
            Some(Resource::HugePages(_) | Resource::Extended)
                if !limit.is_set() || size(request) != size(limit) =>
            {
                let fault = format!("{owner} requests `{name}` without an equal limit");
                refusals.add(request, fault, format!("set its limit to {request}"));
            }
            _ => {}
        }
    }
}

fn fix_for_excess(name: &str, limit: Text) -> &'static str {
    if name != "cpu" && limit.or_empty().ends_with('m') {
        "write the limit with `Mi`: `m` means thousandths of a byte"
    } else {
        "lower the request, or raise the limit"
    }
}

fn check_each_amount(amounts: Amounts, refusals: &mut Refusals) {
    for (name, amount) in amounts.iter() {
        let size = size(amount);
        let whole_units = size.saturating_add(999) / 1000;
        let wanted = match Resource::named(name) {
            None => {
                let fix = "use `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE`, \
                           or a device's name such as `example.com/gpu`";
                refusals.add(amount, format!("`{name}` is not a resource"), fix);
                continue;
            }
            _ if size < 0 => "use zero or more",
            Some(Resource::Extended) if size % 1000 != 0 => "use a whole number",
            Some(Resource::HugePages(None)) => {
                "end the name in a page's size, as in `hugepages-2Mi`"
            }
            Some(Resource::HugePages(Some(page))) if whole_units % page != 0 => {
                "use a multiple of the page's size"
            }
            _ => continue,
        };
        refusals.add(amount, format!("`{name}` cannot be {amount}"), wanted);
    }
}

fn check_huge_pages_have_cpu_or_memory(lists: &[Amounts], refusals: &mut Refusals) {
    let has_cpu_or_memory = |list: &Amounts| list.contains("cpu") || list.contains("memory");
    let mut amounts = lists.iter().flat_map(|list| list.iter());
    if !lists.iter().any(has_cpu_or_memory)
        && let Some((name, amount)) = amounts.find(|(name, _)| is_huge_pages(name))
    {
        let fault = format!("`{name}` is asked for without `cpu` or `memory`");
        refusals.add(amount, fault, "add a request or a limit for one of them");
    }
}

fn is_huge_pages(name: &str) -> bool {
    matches!(Resource::named(name), Some(Resource::HugePages(_)))
}

pub fn check_claims(pod: Pod, refusals: &mut Refusals) {
    let declared: HashSet<_> = pod.claims().iter().map(Claim::name).collect();
    for container in pod.all_containers() {
        for name in container.resources().claims().iter().map(Claim::name) {
            if !name.is_empty() && !declared.contains(&name) {
                let fault = format!("the claim `{name}` is not among the pod's `resourceClaims`");
                refusals.add(name, fault, "declare it there, or remove it here");
            }
        }
    }
}

/// Checks the pod-level `resources`, which must cover the containers' requests and limits.
pub fn check_pod_budget(pod: Pod, refusals: &mut Refusals) {
    let budget = pod.resources();
    if budget.is_empty() {
        return;
    }

    for (name, amount) in budget.requests().iter().chain(budget.limits().iter()) {
        let is_allowed = matches!(name, "cpu" | "memory") || is_huge_pages(name);
        if !is_allowed && Resource::named(name).is_some() {
            let fault = format!("`{name}` cannot be set for a whole pod");
            refusals.add(amount, fault, "move it to a container");
        }
    }

    let requested = peak_amounts(pod, |container| container.requests().iter().collect());
    for (name, request) in budget.requests().iter() {
        if requested.get(name).is_some_and(|sum| *sum > size(request)) {
            let fault = format!("the containers request more `{name}` than the pod's {request}");
            refusals.add(request, fault, "raise the pod's request");
        }
    }

    let limited = peak_amounts(pod, |container| container.limits().iter().collect());
    for (name, limit) in budget.limits().iter() {
        if is_huge_pages(name) && limited.get(name).is_some_and(|sum| *sum > size(limit)) {
            let fault = format!("the containers may take more `{name}` than the pod's {limit}");
            refusals.add(limit, fault, "raise the pod's limit");
        }
    }

    for (name, limit) in pod.containers().iter().flat_map(|it| it.limits().iter()) {
        let most = budget.limits().at(name);
        if most.is_set() && !is_huge_pages(name) && size(limit) > size(most) {
            let fault = format!("a limit of {limit} on `{name}` is over the pod's {most}");
            refusals.add(limit, fault, "lower it, or raise the pod's limit");
        }
    }
}

/// Returns, for each resource, the largest total over the containers that run at the same time.
pub fn peak_amounts<'a>(
    pod: Pod<'a>,
    amounts_of: impl Fn(Container<'a>) -> Vec<(&'a str, Text<'a>)>,
) -> HashMap<&'a str, i128> {
    let mut running: HashMap<&str, i128> = HashMap::new();
    let mut peaks: HashMap<&str, i128> = HashMap::new();
    let mut start = |container, keeps_running| {
        for (name, amount) in amounts_of(container) {
            let held = running.entry(name).or_default();
            let total = held.saturating_add(size(amount));
            if keeps_running {
                *held = total;
            }
            let peak = peaks.entry(name).or_default();
            *peak = total.max(*peak);
        }
    };

    for container in pod.init_containers() {
        start(container, container.is_sidecar());
    }
    for container in pod.containers() {
        start(container, true);
    }
    peaks
}

/// Parses a quantity into thousandths of a unit. An invalid one, reported elsewhere, counts as 0.
pub fn size(amount: Text) -> i128 {
    quantity::thousandths(amount.or_empty()).unwrap_or_default()
}
