//! Finds claims, volumes and storage classes by name.

use foldhash::HashMap;

use crate::facts::{Claim, Facts, StorageClass, Volume};

#[derive(Debug)]
pub(super) struct Storage<'f> {
    pub facts: &'f Facts,
    claims: HashMap<String, usize>,
    volumes: HashMap<&'f str, usize>,
}

impl<'f> Storage<'f> {
    pub fn new(facts: &'f Facts) -> Self {
        let key = |claim: &Claim| format!("{}/{}", claim.meta.namespace.as_deref().unwrap_or(""), claim.meta.name);
        let volumes = facts.kubernetes.volumes.iter().map(|volume| volume.meta.name.as_str()).zip(0..).collect();
        Self { facts, claims: facts.kubernetes.claims.iter().map(key).zip(0..).collect(), volumes }
    }

    /// A table or a manifest may show a claim without its namespace.
    pub fn claim(&self, namespace: &str, name: &str) -> Option<&'f Claim> {
        let index = [namespace, ""].iter().find_map(|namespace| self.claims.get(&format!("{namespace}/{name}")))?;
        self.facts.kubernetes.claims.get(*index)
    }

    pub fn volume_of(&self, claim: &Claim) -> Option<&'f Volume> {
        self.facts.kubernetes.volumes.get(*self.volumes.get(claim.volume.as_deref()?)?)
    }

    pub fn class(&self, name: Option<&str>) -> Option<&'f StorageClass> {
        let mut classes = self.facts.kubernetes.storage_classes.iter();
        classes.find(|class| name.map_or(class.is_default, |name| class.meta.name == name))
    }

    /// The driver that attaches the claim's volume, and what tells that volume from others.
    pub fn attachment(&self, claim: &'f Claim) -> Option<(&'f str, &'f str)> {
        match self.volume_of(claim) {
            Some(volume) => Some((volume.driver.as_deref()?, volume.handle.as_deref().unwrap_or(&volume.meta.name))),
            None => Some((&self.class(Some(claim.storage_class.as_deref()?))?.provisioner, &claim.meta.name)),
        }
    }
}
