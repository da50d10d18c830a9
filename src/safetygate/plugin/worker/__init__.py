"""A worker collects and runs the tests. It is an xdist worker, or pytest itself if there is no xdist.

Every worker pays for every import here, so these modules import little and get plain data from the controller.
"""
