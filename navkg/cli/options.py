"""Commands that never drop a value without a word, as click does when an option is given twice."""

import click


class StrictCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and sum(argument.startswith("-") for argument in args) > 1:
            met = self.make_parser(ctx).parse_args(list(args))[2]
            if len(set(met)) < len(met):
                self._refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Parse again with every option collecting its values. The same value twice loses nothing."""
        from copy import copy

        params = [copy(param) for param in self.get_params(ctx)]
        single = [
            param for param in params if isinstance(param, click.Option) and not (param.multiple or param.is_flag)
        ]
        for option in single:
            option.multiple = True
        parser = click.Command(None, params=params, add_help_option=False).make_parser(ctx)
        given = parser.parse_args(list(args))[0]
        for option in single:
            values = given.get(option.name or "")
            if isinstance(values, list) and len(set(values)) > 1:
                raise repeated(option, ctx)


class StrictGroup(StrictCommand, click.Group):
    command_class = StrictCommand


def repeated(option: click.Parameter, ctx: click.Context) -> click.UsageError:
    return click.UsageError(f"{option.opts[0]} takes one value, and was given several.", ctx)
