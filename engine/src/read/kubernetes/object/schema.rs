//! The fields of Kubernetes objects that some rule needs. The rest, environment values among it, is never read.
//!
//! One record serves every kind, since `kind` may come last or not at all.

use super::fill::{Fill, Maybe, Pairs, PerPod, Word, records};

records! {
    Object {
        kind: Word<'a> = "kind",
        api_version: Word<'a> = "apiVersion",
        metadata: Metadata<'a> = "metadata",
        spec: Maybe<Spec<'a>> = "spec",
        status: Maybe<Status<'a>> = "status",
        // An event, in both APIs.
        regarding: Reference<'a> = "involvedObject" | "regarding",
        event_type: Word<'a> = "type",
        reason: Word<'a> = "reason",
        message: Word<'a> = "message" | "note",
        last_timestamp: Word<'a> = "lastTimestamp" | "deprecatedLastTimestamp",
        event_time: Word<'a> = "eventTime",
        series: Series<'a> = "series",
        // A storage class.
        provisioner: Word<'a> = "provisioner",
        volume_binding_mode: Word<'a> = "volumeBindingMode",
        allowed_topologies: Vec<Term<'a>> = "allowedTopologies",
    }
    Metadata {
        name: Word<'a> = "name",
        generate_name: Word<'a> = "generateName",
        namespace: Word<'a> = "namespace",
        uid: Word<'a> = "uid",
        labels: Pairs<'a> = "labels",
        annotations: Pairs<'a> = "annotations",
        owners: Vec<Reference<'a>> = "ownerReferences",
        creation_timestamp: Word<'a> = "creationTimestamp",
        deletion_timestamp: Word<'a> = "deletionTimestamp",
        finalizers: Vec<Word<'a>> = "finalizers",
    }
    /// Another object, or anything else of which a few names matter.
    Reference {
        kind: Word<'a> = "kind",
        name: Word<'a> = "name",
        namespace: Word<'a> = "namespace",
        controller: Word<'a> = "controller",
    }
    Series {
        last_observed: Word<'a> = "lastObservedTime",
    }
    Spec {
        // A pod.
        containers: Vec<Container<'a>> = "containers",
        init_containers: Vec<Container<'a>> = "initContainers",
        overhead: Pairs<'a> = "overhead",
        resources: Amounts<'a> = "resources",
        node_name: PerPod<'a> = "nodeName",
        node_selector: Pairs<'a> = "nodeSelector",
        affinity: Maybe<Affinity<'a>> = "affinity",
        spread: Vec<Spread<'a>> = "topologySpreadConstraints",
        tolerations: Vec<Taint<'a>> = "tolerations",
        host_network: Word<'a> = "hostNetwork",
        volumes: Vec<Mount<'a>> = "volumes",
        resource_claims: Vec<Reference<'a>> = "resourceClaims",
        gates: Vec<Reference<'a>> = "schedulingGates",
        scheduler_name: Word<'a> = "schedulerName",
        priority: Word<'a> = "priority",
        priority_class: Word<'a> = "priorityClassName",
        preemption: Word<'a> = "preemptionPolicy",
        runtime_class: Word<'a> = "runtimeClassName",
        // A node or a CSINode.
        taints: Vec<Taint<'a>> = "taints",
        unschedulable: Word<'a> = "unschedulable",
        provider_id: Word<'a> = "providerID",
        drivers: Vec<Driver<'a>> = "drivers",
        // A workload or a disruption budget.
        replicas: Word<'a> = "replicas" | "parallelism",
        template: Maybe<Object<'a>> = "template" | "jobTemplate",
        schedule: Word<'a> = "schedule",
        completions: Word<'a> = "completions",
        backoff_limit: Word<'a> = "backoffLimit",
        claim_templates: Vec<Object<'a>> = "volumeClaimTemplates",
        selector: Maybe<Selector<'a>> = "selector",
        min_available: Word<'a> = "minAvailable",
        max_unavailable: Word<'a> = "maxUnavailable",
        unhealthy_policy: Word<'a> = "unhealthyPodEvictionPolicy",
        strategy: Maybe<Strategy<'a>> = "strategy" | "updateStrategy",
        // A claim, a volume or a namespace.
        access_modes: Vec<Word<'a>> = "accessModes",
        storage_class: Word<'a> = "storageClassName",
        reclaim_policy: Word<'a> = "persistentVolumeReclaimPolicy",
        volume_name: Word<'a> = "volumeName",
        capacity: Pairs<'a> = "capacity",
        claim: Maybe<Reference<'a>> = "claimRef",
        node_affinity: Maybe<NodeAffinity<'a>> = "nodeAffinity",
        csi: Maybe<Disk<'a>> = "csi",
        azure_disk: Maybe<Disk<'a>> = "azureDisk",
        finalizers: Vec<Word<'a>> = "finalizers",
    }
    Strategy {
        kind: Word<'a> = "type",
        rolling: Pairs<'a> = "rollingUpdate",
    }
    Container {
        name: Word<'a> = "name",
        image: Word<'a> = "image",
        resources: Amounts<'a> = "resources",
        ports: Vec<Port<'a>> = "ports",
        restart_policy: Word<'a> = "restartPolicy",
    }
    Amounts {
        requests: Pairs<'a> = "requests",
        limits: Pairs<'a> = "limits",
    }
    Port {
        name: Word<'a> = "name",
        container_port: Word<'a> = "containerPort",
        host_port: Word<'a> = "hostPort",
        host_ip: Word<'a> = "hostIP",
        protocol: Word<'a> = "protocol",
    }
    /// A toleration too.
    Taint {
        key: Word<'a> = "key",
        operator: Word<'a> = "operator",
        value: Word<'a> = "value",
        effect: Word<'a> = "effect",
        seconds: Word<'a> = "tolerationSeconds",
    }
    /// One of a pod's volumes.
    Mount {
        name: PerPod<'a> = "name",
        claim: Pairs<'a> = "persistentVolumeClaim",
        ephemeral: Maybe<Reference<'a>> = "ephemeral",
        empty_dir: Maybe<Reference<'a>> = "emptyDir",
    }
    Affinity {
        node: NodeAffinity<'a> = "nodeAffinity",
        pod: PodAffinity<'a> = "podAffinity",
        pod_anti: PodAffinity<'a> = "podAntiAffinity",
    }
    NodeAffinity {
        required: Maybe<Terms<'a>> = "requiredDuringSchedulingIgnoredDuringExecution" | "required",
    }
    Terms {
        terms: Vec<Term<'a>> = "nodeSelectorTerms",
    }
    Term {
        expressions: Vec<Requirement<'a>> = "matchExpressions" | "matchLabelExpressions",
        fields: Vec<Requirement<'a>> = "matchFields",
    }
    Requirement {
        key: Word<'a> = "key",
        operator: Word<'a> = "operator",
        values: Vec<Word<'a>> = "values",
    }
    PodAffinity {
        required: Vec<PodTerm<'a>> = "requiredDuringSchedulingIgnoredDuringExecution",
    }
    PodTerm {
        selector: Maybe<Selector<'a>> = "labelSelector",
        namespaces: Vec<Word<'a>> = "namespaces",
        namespace_selector: Maybe<Selector<'a>> = "namespaceSelector",
        topology_key: Word<'a> = "topologyKey",
        match_label_keys: Vec<Word<'a>> = "matchLabelKeys",
        mismatch_label_keys: Vec<Word<'a>> = "mismatchLabelKeys",
    }
    Selector {
        labels: Pairs<'a> = "matchLabels",
        expressions: Vec<Requirement<'a>> = "matchExpressions",
    }
    Spread {
        max_skew: Word<'a> = "maxSkew",
        topology_key: Word<'a> = "topologyKey",
        when_unsatisfiable: Word<'a> = "whenUnsatisfiable",
        selector: Maybe<Selector<'a>> = "labelSelector",
        min_domains: Word<'a> = "minDomains",
        node_affinity_policy: Word<'a> = "nodeAffinityPolicy",
        node_taints_policy: Word<'a> = "nodeTaintsPolicy",
        match_label_keys: Vec<Word<'a>> = "matchLabelKeys",
    }
    Driver {
        name: Word<'a> = "name",
        allocatable: Pairs<'a> = "allocatable",
    }
    Disk {
        driver: Word<'a> = "driver",
        handle: Word<'a> = "volumeHandle" | "diskURI",
    }
    Status {
        phase: Word<'a> = "phase",
        reason: Word<'a> = "reason",
        message: Word<'a> = "message",
        conditions: Vec<Condition<'a>> = "conditions",
        // A pod.
        containers: Vec<ContainerStatus<'a>> = "containerStatuses",
        init_containers: Vec<ContainerStatus<'a>> = "initContainerStatuses",
        qos_class: Word<'a> = "qosClass",
        nominated_node: Word<'a> = "nominatedNodeName",
        start_time: Word<'a> = "startTime",
        // A node. Only `describe` prints what is allocated.
        allocatable: Pairs<'a> = "allocatable",
        allocated: Pairs<'a> = "allocated",
        node_info: NodeInfo<'a> = "nodeInfo",
        // A workload.
        replicas: Word<'a> = "replicas",
        desired: Word<'a> = "desiredNumberScheduled",
        ready: Word<'a> = "readyReplicas" | "numberReady" | "ready",
        available: Word<'a> = "availableReplicas" | "numberAvailable",
        updated: Word<'a> = "updatedReplicas",
        observed_generation: Word<'a> = "observedGeneration",
        // A Job or a CronJob.
        active: Vec<Reference<'a>> = "active",
        succeeded: Word<'a> = "succeeded",
        failed: Word<'a> = "failed",
        last_schedule: Word<'a> = "lastScheduleTime",
        last_success: Word<'a> = "lastSuccessfulTime",
        // A disruption budget.
        disruptions_allowed: Word<'a> = "disruptionsAllowed",
        current_healthy: Word<'a> = "currentHealthy",
        desired_healthy: Word<'a> = "desiredHealthy",
        expected_pods: Word<'a> = "expectedPods",
    }
    NodeInfo {
        kubelet_version: Word<'a> = "kubeletVersion",
    }
    Condition {
        kind: Word<'a> = "type",
        status: Word<'a> = "status",
        heartbeat: Word<'a> = "lastHeartbeatTime",
        reason: Word<'a> = "reason",
        message: Word<'a> = "message",
    }
    ContainerStatus {
        name: Word<'a> = "name",
        image: Word<'a> = "image",
        ready: Word<'a> = "ready",
        restarts: Word<'a> = "restartCount",
        allocated: Pairs<'a> = "allocatedResources",
        resources: Maybe<Amounts<'a>> = "resources",
        state: States<'a> = "state",
        last_state: States<'a> = "lastState",
    }
    States {
        waiting: Maybe<State<'a>> = "waiting",
        terminated: Maybe<State<'a>> = "terminated",
    }
    State {
        reason: Word<'a> = "reason",
        message: Word<'a> = "message",
        exit_code: Word<'a> = "exitCode",
        finished: Word<'a> = "finishedAt",
    }
}
