"""What an agent is. Read in this order: loop, run, flaws, base.

Then graph and graph_loop; steps and react; tags and prompt.
"""
