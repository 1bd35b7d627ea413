//! kube-scheduler's default filters, as pure functions over facts. Unlike the real one, it keeps every reason.
//!
//! [`Scheduler::place`] says where any pod fits, [`Scheduler::growth`] which pools' next node would take it, and
//! [`Waiting`] does both for each shape of pod that has no node. To see where running pods would go, clear their
//! `node` in a copy of the facts.

mod admission;
mod answer;
mod applicant;
mod describe;
mod estimate;
mod filter;
mod fleet;
mod focus;
mod group;
mod growth;
mod host;
mod label_index;
mod nearest;
mod neighbours;
mod placement;
mod requests;
mod selectors;
mod storage;
mod volumes;
mod waiting;
mod whereabouts;

pub(crate) use applicant::{Applicant, owner_of};
pub(crate) use describe::amount;
pub(crate) use estimate::allocatable_of;
pub(crate) use filter::DEVICES;
pub(crate) use fleet::{Scheduler, next_nodes};
pub(crate) use focus::focus;
pub(crate) use group::{Group, Reason};
pub(crate) use growth::{Growth, Outlook};
pub(crate) use host::{HOST_NAME, Host, Presence, ZONE, ZONE_KEYS, is_platform_label};
pub(crate) use nearest::{is_other_os, lacks_device_plugin, similar_label, similar_toleration, wanted_labels};
pub(crate) use neighbours::{clash, host_ports, ports_of};
pub(crate) use placement::Placement;
pub(crate) use requests::requests;
pub(crate) use selectors::{keys_of, meets, selects, tolerates};
pub(crate) use waiting::{Shape, Stage, Waiting};
