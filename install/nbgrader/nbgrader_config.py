# nbgrader for genebook notebooks. Put this file in the course's folder.
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "genebook"

# What replaces a solution. It fails, so that a cell left as it is earns nothing.
c.ClearSolutions.code_stub = {
    "go": "# YOUR CODE HERE\n%assert false --message 'Replace this line with your answer.'",
}

# Seconds for each cell. nbgrader then interrupts it and goes on to the next.
c.Execute.timeout = 120
