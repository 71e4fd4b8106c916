template:
  bootstrap: 5

articles:
  - title: Guides
    navbar: ~
    contents: [duase, financial-news, geopolitical-events, un-votes, engines, performance]
  - title: The model
    navbar: The model
    contents: [random-dot-product-graphs, simulation-study]

reference:
  - title: Read events
    contents: [read_events, read_polecat, read_findkg, download_findkg]

  - title: Build and inspect a network
    contents:
      - as_multiplex
      - graph_objects
      - duase_network
      - subset.duase_network
      - merge_layers
      - merge_nodes
      - project_two_mode
      - snapshot
      - duase_limits
      - duase_cluster

  - title: Embed it
    contents: [duase, select_dimension, singular_values, omnibus, multiple_ase]

  - title: Look at a fit
    contents:
      - summary.duase_fit
      - positions
      - autoplot.duase_fit
      - as.data.frame.duase_fit
      - duase_result

  - title: Find when it changed
    contents: [change_points, stability, anomalies, iso_mirror, slice_distances, trajectories]

  - title: Explain a change
    contents: [movers, node_changes, changed_edges, changed_layers]

  - title: Watch new data
    contents: [monitor]

  - title: Share the results
    contents: [report]

  - title: Find groups of nodes
    contents: [cluster_nodes, autoplot.duase_clusters, transitions]

  - title: Test differences and measure uncertainty
    contents: [test_layers, vcov.duase_fit]

  - title: Predict edges and place new data
    contents: [predict.duase_fit, embed_new]

  - title: Simulate, and compare with the truth
    contents:
      - sample_dmprdpg
      - sample_dmpsbm
      - simulate.duase_fit
      - true_positions
      - align_embedding
