from tests.campaign import campaign, report


async def test_the_short_campaign_finds_no_breach(tmp_path, database_server):
    record, verdict = await campaign.run(tmp_path, campaign.SHORT, 1, database_server, 3 if database_server else 1)
    print(*record.diary, sep="\n")  # shown after a failure
    assert not report.has_failed(record, verdict), report.of(record, verdict)
    assert sum(len(conversation.messages) for conversation in record.conversations) >= campaign.SHORT.messages
